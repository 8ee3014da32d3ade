// A result as a table. A long one is shown a page at a time, so that it never stalls the browser.

import type { Table } from "../package/types.js";
import { button, element, note } from "./dom.js";
import { counted, digits, safe } from "./text.js";

const MOST_ROWS = 100;
const MOST_CELLS = 2000;
/** More than a signed label or any number has. Only the sender's own text can be longer. */
const MOST_CHARACTERS = 5000;

export function resultTable({ header, numeric, rows }: Table): HTMLElement[] {
  const cell = (tag: "th" | "td", text: string | null, column: number) => {
    const content = text === null ? element("span", "null", "NULL") : safe(text, MOST_CHARACTERS);
    return element(tag, numeric[column] ? "numeric" : "", content);
  };
  const line = (tag: "th" | "td", texts: (string | null)[]) =>
    element("tr", "", ...texts.map((text, column) => cell(tag, text, column)));

  const body = element("tbody", "");
  const table = element("table", "", element("thead", "", line("th", header)), body);
  const box = element("div", "theirs grid", table);
  // So that a keyboard can scroll it.
  box.tabIndex = 0;
  box.setAttribute("role", "group");
  box.setAttribute("aria-label", "The answer");

  const perPage = Math.min(MOST_ROWS, Math.ceil(MOST_CELLS / header.length));
  const showFrom = (first: number) => {
    body.replaceChildren(...rows.slice(first, first + perPage).map((row) => line("td", row)));
    box.scrollTop = 0;
  };
  if (rows.length > perPage) return [box, pager(rows.length, perPage, showFrom)];
  showFrom(0);
  return [
    box,
    note(rows.length === 0 ? "No row meets the question." : counted(rows.length, "row")),
  ];
}

function pager(rows: number, perPage: number, showFrom: (first: number) => void): HTMLElement {
  const pages = Math.ceil(rows / perPage);
  const field = element("input", "");
  Object.assign(field, { type: "number", min: "1", max: String(pages) });
  const range = element("span", "note");
  range.setAttribute("aria-live", "polite");

  let page = 1;
  const turnTo = (wanted: number) => {
    page = Math.min(Math.max(Math.trunc(wanted) || 1, 1), pages);
    field.value = String(page);
    const first = (page - 1) * perPage;
    const last = Math.min(first + perPage, rows);
    range.textContent = `Rows ${digits(first + 1)} to ${digits(last)} of ${digits(rows)}`;
    showFrom(first);
  };
  field.addEventListener("change", () => turnTo(field.valueAsNumber));
  turnTo(1);

  const previous = button("Previous", () => turnTo(page - 1));
  const next = button("Next", () => turnTo(page + 1));
  const label = element("label", "", "Page ", field, ` of ${digits(pages)}`);
  return element("div", "row pager", previous, next, label, range);
}
