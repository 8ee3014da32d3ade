// What a valid bundle shows: the question, the answer, and who signed what.

import type { Figure, Source, Table } from "../package/types.js";
import { type Child, element, note } from "./dom.js";
import { resultTable } from "./table.js";
import { counted, digits, quoted, quotedBlock } from "./text.js";
import type { Shown } from "./worker.js";

const TIME = new Intl.DateTimeFormat("en-GB", {
  dateStyle: "long",
  timeStyle: "medium",
  timeZone: "UTC",
});

export function answer({ tables, figure, sources, as_of, revealed }: Shown): HTMLElement[] {
  const results = tables.map((table, index) => {
    const number = tables.length > 1 ? ` ${index + 1} of ${tables.length}` : "";
    return figure ? figureSection(table, figure) : statementSection(table, number);
  });
  return [
    note("Text in a grey box comes from the bundle. Only the banner above is this page’s verdict."),
    ...results,
    section("As of when", recency(as_of)),
    section("Who signed what", ...sources.map(signing)),
    section("What else the proof reveals", ...disclosure(revealed)),
  ];
}

function section(title: string, ...children: Child[]): HTMLElement {
  return element("section", "part", element("h2", "", title), ...children);
}

function caution(text: string): HTMLElement {
  return element("p", "caution", text);
}

function statementSection(table: Table, number: string): HTMLElement {
  const isRounded = (row: (string | null)[]) =>
    row.some((cell, column) => table.numeric[column] && cell?.startsWith("≈"));
  return section(
    `Question${number}`,
    quotedBlock(table.question),
    note(
      "The sender chose this question, so read which rows it counts. Column titles after AS are ",
      "the sender’s words: nothing checks that they describe their column.",
    ),
    element("h2", "", `Answer${number}`),
    ...resultTable(table),
    ...(table.rows.some(isRounded) ? [note("≈ marks a number that is rounded for display.")] : []),
  );
}

function figureSection({ question, rows }: Table, figure: Figure): HTMLElement {
  const value = quotedBlock(rows[0]?.[0] ?? figure.value);
  value.classList.add("figure");
  const made = section("Question", quotedBlock(question), note("The sender chose this question."));
  if (figure.weights) {
    const { count, zeros } = figure.weights;
    made.append(
      caution(
        "The sender also chose a weight for each row, and those decide the answer as much as the " +
          `data does. A weight of zero leaves out ${digits(zeros)} of ${counted(count, "row")}.`,
      ),
      facts([
        ["Sum of weights", quoted(figure.weights.sum)],
        ["Their digest", fingerprint(figure.weights.digest)],
      ]),
    );
  }
  made.append(element("h2", "", "Answer"), value);
  if (figure.rounded) {
    const closer = figure.exact ? "Exactly, it is " : "With more digits, it is ";
    made.append(note("≈ marks it as rounded. ", closer, quoted(figure.exact ?? figure.value)));
  }
  if (figure.null_rows === null) {
    made.append(note("Any rows with a missing value are not counted, and their number is hidden."));
  } else if (figure.null_rows > 0) {
    made.append(note(`Not counted: ${counted(figure.null_rows, "row")} with a missing value.`));
  }
  return made;
}

type Fact = [term: string, ...description: Child[]];

function facts(list: Fact[]): HTMLElement {
  const pair = ([term, ...description]: Fact) => [
    element("dt", "", term),
    element("dd", "", ...description),
  ];
  return element("dl", "", ...list.flatMap(pair));
}

function fingerprint(hex: string): HTMLElement {
  return element("code", "", hex.replace(/.{8}(?=.)/g, "$& "));
}

function utc(time: string | null): string | null {
  return time && `${TIME.format(new Date(time))} UTC`;
}

function recency(asOf: string | null): HTMLElement {
  const words = `The answer is as of ${utc(asOf)}. Rows that were signed later may be left out.`;
  return element("p", "", asOf ? words : "The time of signing is not recorded.");
}

function signing(source: Source): HTMLElement {
  const time = utc(source.signed_at);
  const parts = source.parts > 1 ? ` in ${counted(source.parts, "part")}` : "";
  const table: Child[] = [", which the sender has put in the table ", quoted(source.table)];
  const list = facts([
    [
      "Dataset",
      quoted(source.dataset),
      ` with ${counted(source.count, "row")}${parts}`,
      ...(source.table === source.dataset ? [] : table),
    ],
    ["Columns", ...source.columns.flatMap((name) => [quoted(name), " "])],
    ["Signed by", "The holder of the key with this fingerprint: ", fingerprint(source.key)],
    [
      source.parts > 1 ? "Last part signed on" : "Signed on",
      time ? `${time}, by the signer’s own clock` : "Not recorded",
    ],
    ["In signing", edits(source)],
    ["Table’s fingerprint", fingerprint(source.fingerprint)],
  ]);
  const made = element("div", "signing", list);
  if (!source.pinned) {
    made.append(
      caution(
        "The signer does not say that this name was used only once, so the sender may have chosen " +
          "among several tables. Ask the signer for the table’s fingerprint, and give it in step 2.",
      ),
    );
  } else if (source.name_use === "again") {
    made.append(note("This name was signed more than once. This is the table that you asked for."));
  }
  return made;
}

/** What the signer did to the data before signing it. */
function edits({ skipped, left_out, rounded_to }: Source): string {
  const done = [];
  if (skipped > 0) done.push(`The signer skipped ${counted(skipped, "row")} with a missing value.`);
  if (left_out) done.push(`The signer left out ${counted(left_out, "line")} of the data.`);
  if (rounded_to !== null) {
    done.push(`The signer rounded numbers, to as few as ${counted(rounded_to, "decimal place")}.`);
  }
  if (left_out === null) done.push("Whether lines were left out or rounded is not recorded.");
  return done.join(" ") || "The signer reports nothing skipped, left out or rounded.";
}

function disclosure(revealed: string[]): HTMLElement[] {
  const description =
    "Besides the answer, the bundle shows each table’s description: what stands above, and each " +
    "column’s type, declared range and public labels.";
  if (revealed.length === 0) return [element("p", "", `${description} It shows nothing more.`)];
  return [element("p", "", `${description} It also shows:`), ...revealed.map(quotedBlock)];
}
