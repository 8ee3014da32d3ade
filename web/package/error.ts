/** Why a bundle gave no answer. */
export type Code =
  /** The proof does not show its answer. */
  | "invalid"
  /** The bundle was cut short or changed. */
  | "damaged"
  /** It has a key that is no trusted signer's. */
  | "other-signer"
  /** It has no rows of one of the trusted signers. */
  | "signer-left-out"
  /** A dataset's last part was signed before `notBefore`. */
  | "stale"
  /** It is not about a table that `signing` names. */
  | "other-signing"
  /** Not every signer was given, so nothing was checked. */
  | "unconfirmed"
  /** It reads a table that was signed with `--again`, which `signing` must name. */
  | "signed-again"
  /** The file is something else. */
  | "not-a-bundle"
  /** It is of another scheme than `sumcheck`, or from a later release. */
  | "unsupported"
  /** It is over `MAX_BYTES`. */
  | "too-large"
  /** `key` is no verifying key of `sumcheck`. */
  | "bad-key"
  /** `signer` or `signing` is no fingerprint. */
  | "bad-fingerprint"
  /** `notBefore` is outside the calendar. */
  | "bad-time"
  /** The check stopped with no verdict, as when memory runs out. The next call starts afresh. */
  | "failed";

/** What a `VerifyError` holds, as plain data. */
export interface Refusal {
  code: Code;
  /** It may quote the bundle, so escape it for wherever it is shown. */
  message: string;
  /** The kind of an `hs` file that was given in place of another, such as `table-proof`. */
  kind?: string;
  /** The first 8 digits of the fingerprint of each key that is not trusted, or is left out. */
  key_starts?: string[];
}

/** Every outcome of `verify` but a valid bundle. */
export class VerifyError extends Error implements Refusal {
  override readonly name = "VerifyError";
  readonly code: Code;
  readonly kind?: string;
  readonly key_starts?: string[];

  constructor({ code, message, kind, key_starts }: Refusal, cause?: unknown) {
    super(message, cause === undefined ? undefined : { cause });
    this.code = code;
    this.kind = kind;
    this.key_starts = key_starts;
  }
}
