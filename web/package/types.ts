/** A file's content. A `Blob` that is too large is refused before it is read. */
export type Content = Uint8Array | ArrayBuffer | Blob;

/** What the reader knows from the signer. None of it may come from the bundle's sender. */
export interface Trust {
  /** The fingerprint of the signer's verifying key, or that of each signer. */
  signer?: string | string[];
  /** The signer's verifying key, in place of its fingerprint. */
  key?: Content;
  /** The fingerprint of a table that the bundle must be about, or of several. */
  signing?: string | string[];
  /** The earliest time at which the last part of each dataset may have been signed. */
  notBefore?: Date;
}

/** A number is a string of digits, which no rounding has touched if they end. A date is ISO 8601. */
export type Cell = string | boolean | null;

/** The result of one statement. */
export interface Rows {
  query: string;
  /** The sender's words, wherever the query has `AS`. */
  header: string[];
  rows: Cell[][];
}

/** The results of several statements. */
export interface Report {
  query: string;
  answers: Rows[];
}

/** The value of a function. */
export interface Figure {
  function: string;
  /** The columns that it read. */
  arguments: string[];
  /** At least 20 significant digits. */
  value: string;
  rounded: boolean;
  /** The value as a fraction, if it is one. */
  exact?: string;
  /** The sender chose these, and they decide the value as much as the data does. */
  weights?: { count: number; zeros: number; sum: string; digest: string };
  /** The rows that a NULL kept out, or null if the proof hides their number. */
  null_rows: number | null;
}

/** A dataset that the question reads. Its fingerprint and its time are those of its last part. */
export interface Source {
  /** The sender's name, in the question, for the table that has its rows. */
  table: string;
  dataset: string;
  parts: number;
  /** The fingerprint of the signer's key. */
  key: string;
  /** The fingerprint of this signing. */
  fingerprint: string;
  /** By the signer's own clock, in ISO 8601. */
  signed_at: string | null;
  columns: string[];
  /** The rows that were signed. */
  count: number;
  /** The rows that the signer skipped for a missing cell. */
  skipped: number;
  /** The lines of data that the signer left out, or null if neither that nor rounding is recorded. */
  left_out: number | null;
  /** The fewest decimal places to which the signer rounded a column. */
  rounded_to: number | null;
  /** Whether the key had signed other data under this name. */
  name_use: "first" | "again" | "unrecorded" | null;
  /** If false, the sender may have chosen among several tables of this name. Give `signing`. */
  pinned: boolean;
}

/** A statement's result or a function's value, for people to read. */
export interface Table {
  question: string;
  header: string[];
  /** Whether each column holds numbers. One whose digits do not end is cut short, after `≈`. */
  numeric: boolean[];
  rows: (string | null)[][];
}

/** What a valid bundle shows. Its text is as it was signed or sent, so escape it. */
export type Verified = (Rows | Report | Figure) & {
  sources: Source[];
  /** The earliest `signed_at` of those. Parts that were signed later may be left out. */
  as_of: string | null;
  /** In words, what the proof shows beyond the answer and the tables' descriptions. */
  revealed: string[];
  /** The same answer, in one form for every kind of question. */
  tables: Table[];
};
