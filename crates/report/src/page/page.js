"use strict";
const root = document.getElementById("measurements");
const form = document.getElementById("choices");
const selects = [...form.elements];
const faceted = root.querySelectorAll(selects.map(({ name }) => `[data-${name}]`).join());
const isShown = (element) => !element.closest("[hidden]");

// Offers only the sizes that the chosen workload was measured at.
function offerSizes() {
  const { workload, n } = form.elements;
  const tables = [...root.querySelectorAll(".table")];
  const rows = tables
    .filter((table) => table.dataset.workload === workload.value)
    .flatMap((table) => [...table.querySelectorAll("[data-n]")]);
  const sizes = new Set(["", ...rows.map((row) => row.dataset.n)]);
  for (const option of n.options) option.hidden = option.disabled = !sizes.has(option.value);
  if (!sizes.has(n.value)) n.value = "";
}

function showChoice() {
  offerSizes();
  const chosen = selects.filter(({ value }) => value !== "");
  for (const element of faceted) {
    element.hidden = chosen.some(({ name, value }) => (element.dataset[name] ?? value) !== value);
  }
  for (const table of root.querySelectorAll(".table[data-workload]")) {
    table.hidden ||= !table.querySelector("tbody tr:not([hidden])");
  }
  for (const section of root.querySelectorAll("section")) {
    const content = [...section.querySelectorAll(".table, figure")];
    section.querySelector(".nothing").hidden = content.some(isShown);
  }
  const operation = form.elements.operation.value;
  root.classList.toggle("one-operation", operation !== "");
  showColumns(operation);
}

// In tables with a column for each operation, keeps only the chosen one.
function showColumns(chosen) {
  const operations = new Set([...form.elements.operation.options].map(({ value }) => value));
  for (const table of root.querySelectorAll(".table:not([hidden]) table")) {
    const names = [...table.tHead.rows[0].cells].map(({ textContent }) => textContent);
    const hidden = names.map((name) => names.includes(chosen) && operations.has(name) && name !== chosen);
    for (const row of table.rows) {
      for (const cell of row.cells) cell.hidden = hidden[cell.cellIndex];
    }
  }
}

function sortBy(header) {
  const direction = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of header.parentElement.cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", direction === 1 ? "ascending" : "descending");
  const compare = (rowA, rowB) => {
    const [a, b] = [rowA, rowB].map((row) => row.cells[header.cellIndex]);
    if (!header.classList.contains("num")) {
      return direction * a.textContent.localeCompare(b.textContent, "en", { numeric: true });
    }
    // Cells without a number go last in either direction.
    const missing = ("value" in b.dataset) - ("value" in a.dataset);
    return missing || direction * (a.dataset.value - b.dataset.value) || 0;
  };
  const body = header.closest("table").tBodies[0];
  body.append(...[...body.rows].sort(compare));
}

for (const button of document.querySelectorAll("th button")) {
  button.addEventListener("click", () => sortBy(button.parentElement));
}
form.addEventListener("change", showChoice);
// Going back to the page restores the form's values after this script has run.
window.addEventListener("pageshow", showChoice);
form.hidden = false;
showChoice();
