// A table as a CSV file.

import { data } from "./dom.js";

/** What `hs_text::spreadsheet` made of each text in the report that could pass for a formula. */
const defused = new Map(data.defused);
const safe = (value) => defused.get(value) ?? value;

const BASES = { "‡": "borrowed from other rows", "†": "samples" };

const quoted = (value = "") => (/[",]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value);

/** Numbers in their base unit with both ends of each interval, and then the table's conditions. */
export function csv({ columns, facets }, rows) {
  const fields = columns.map(safe).flatMap((name, column) => {
    const cells = rows.map((row) => row[column]);
    const field = (heading, read) => [heading, ...cells.map(read)];
    if (!cells.some((cell) => "value" in cell)) {
      return [field(name, ({ text, aside }) => safe(text) + (aside ? ` (${safe(aside)})` : ""))];
    }
    const unit = cells.find((cell) => cell.unit)?.unit;
    const suffix = unit ? ` (${unit})` : "";
    const value = field(name + suffix, (cell) => cell.value);
    if (!cells.some((cell) => cell.estimate)) return [value];
    return [
      value,
      field(`${name} low${suffix}`, ({ estimate }) => estimate?.low),
      field(`${name} high${suffix}`, ({ estimate }) => estimate?.high),
      field(`${name} ends`, ({ estimate: e }) => e && (BASES[e.basis] ?? "95% interval")),
    ];
  });
  for (const [name, value] of Object.entries(facets)) {
    fields.push([name, ...rows.map(() => safe(value))]);
  }
  const line = (_, row) => `${fields.map((field) => quoted(field[row])).join()}\r\n`;
  // The byte order mark tells Excel that this is UTF-8.
  return `\ufeff${fields[0].map(line).join("")}`;
}
