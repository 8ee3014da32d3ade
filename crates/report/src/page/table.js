// Tables: the chosen rows, their ties and their order.

import { csv } from "./csv.js";
import { button, data, html, saveButton } from "./dom.js";
import { drawNotes, isChosen, presetName, presetsByLabel } from "./presets.js";

/** A text cell longer than this may wrap. */
const LONG_TEXT = 15;

/** Letters for each estimate, such that two share a letter exactly if they overlap. */
function tieLetters(estimates) {
  const letters = estimates.map(() => "");
  const ends = estimates.filter(Boolean).map(({ high }) => high);
  let [previous, groups] = [[], 0];
  for (const end of ends.sort((a, b) => a - b)) {
    const group = estimates.flatMap((e, i) => (e && e.low <= end && end <= e.high ? [i] : []));
    if (group.length < 2 || group.every((i) => previous.includes(i))) continue;
    const name = String.fromCharCode(97 + (groups % 26)) + "'".repeat(groups / 26);
    for (const i of group) letters[i] += name;
    [previous, groups] = [group, groups + 1];
  }
  return letters;
}

/** The rows with `tie` in each cell, among these rows alone. */
function withTies(rows, columns) {
  const letters = columns.map((_, column) => tieLetters(rows.map((row) => row[column].estimate)));
  return rows.map((row, i) => row.map((cell, column) => ({ ...cell, tie: letters[column][i] })));
}

function sorted(rows, column, direction) {
  return rows.toSorted(({ [column]: a }, { [column]: b }) => {
    // Cells without a number go last in either direction.
    const missing = ("value" in b) - ("value" in a);
    const order = "value" in a ? a.value - b.value : a.text.localeCompare(b.text, "en");
    return missing || direction * order;
  });
}

/** A note for each mark that `rows` have. */
function notesOnMarks(rows) {
  const cells = rows.flat().map(({ text, aside }) => text + aside);
  const used = data.marks.filter(([mark]) => cells.some((cell) => cell.includes(mark)));
  return used.map((words) => ({ text: words.join(" ") }));
}

function drawCell({ text, aside, tie }, heading, isNumeric, isFirst) {
  const preset = presetsByLabel.get(text);
  const kind = isNumeric ? "num" : text.length > LONG_TEXT && "long";
  return html(
    isFirst ? "th" : "td",
    { scope: isFirst && "row", class: preset ? "preset" : kind, "data-heading": heading },
    html(
      "span",
      {},
      preset ? presetName(preset) : text,
      tie && [" ", html("abbr", { title: "tied with those that share a letter" }, `=${tie}`)],
    ),
    aside && [" ", html("small", {}, aside)],
  );
}

/** `table` in the section `id`, or nothing if it has neither a row nor a note for the choice. */
export function drawTable(table, id, choice, choose) {
  const { title, columns, notes, ranked } = table;
  let rows = table.rows.filter(([{ preset }]) => isChosen(choice, preset)).map(([, row]) => row);
  if (!rows.length) return drawNotes(notes, choice, { onlyOfPresets: true });
  if (ranked) rows = withTies(rows, columns);
  const numeric = columns.map((_, column) => table.rows.some(([, row]) => "value" in row[column]));

  // Only rows of presets can be reordered without losing their sense.
  const isSortable = table.rows.every(([{ preset }]) => preset);
  const headings = columns.map((name, column) => {
    const key = `${id}:${name}`;
    const direction = (choice.sort === key) - (choice.sort === `-${key}`);
    if (direction) rows = sorted(rows, column, direction);
    const order = { 1: "ascending", "-1": "descending" }[direction];
    const resort = () => choose({ sort: direction === 1 ? `-${key}` : key });
    const attributes = { scope: "col", class: numeric[column] && "num", "aria-sort": order };
    return html("th", attributes, isSortable ? button({ id: key }, name, resort) : name);
  });
  const body = rows.map((row) =>
    html(
      "tr",
      {},
      row.map((cell, i) => drawCell(cell, columns[i], numeric[i], i === 0)),
    ),
  );
  const name = title ? `${id}, ${title}` : id;
  const drawn = html(
    "figure",
    {},
    html(
      "figcaption",
      {},
      html("span", {}, title),
      saveButton("CSV", name, () => csv(table, rows)),
    ),
    html("p", { class: "cue note" }, "Scroll sideways for more columns →"),
    html(
      "div",
      { class: "table", role: "region", "aria-label": name },
      html("table", {}, html("thead", {}, html("tr", {}, headings)), html("tbody", {}, body)),
    ),
    drawNotes([...notesOnMarks(rows), ...notes], choice),
  );
  return [drawn];
}

/** Gives each table that is wider than the page its cue, and a stop for the keyboard. */
export function markWideTables() {
  for (const table of document.querySelectorAll(".table")) {
    const isWide = table.scrollWidth > table.clientWidth + 1;
    table.parentElement.classList.toggle("wide", isWide);
    table.tabIndex = isWide ? 0 : -1;
  }
}
