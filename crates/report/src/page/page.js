// Keeps the controls, the URL and every section in step with the reader's choice.

import { folds, fragmentOf, parseChoice, sections, usualPresets, workloadNamed } from "./choice.js";
import { data, html } from "./dom.js";
import { drawPayoff } from "./payoff.js";
import { drawFigure } from "./plot.js";
import { presetName } from "./presets.js";
import { drawTable, markWideTables } from "./table.js";
import { count } from "./units.js";

const [bar, link, menu] = ["choices", "link", "presets"].map((id) => document.getElementById(id));
const boxes = data.presets.map(({ name }) => html("input", { type: "checkbox", value: name }));
const ticked = () => boxes.filter(({ checked }) => checked).map(({ value }) => value);

/** Why a section does not follow the controls. */
const FIXED = {
  levels: "This table follows only the choice of presets, since other levels have one case.",
  linear: "This table follows only the choice of presets, since it sets two workloads together.",
  choose: "The advice does not follow the choice above, since each need has its own case.",
  tpch: "These tables do not follow the choice above, since they set several workloads together.",
  published: "These tables do not follow the choice above, since each source has its own case.",
};
/** What an empty section says. */
const EMPTY = {
  choose:
    "No preset of this run that is not insecure was measured on a case that could answer this.",
  skipped: "No chosen preset refused a case of this workload.",
};

let current;

function drawAnswer(id, blocks) {
  const belongs = ({ facets }) => Object.keys(facets).every((key) => facets[key] === current[key]);
  const drawn = blocks.filter(belongs).flatMap((block) => {
    if (block.columns) return drawTable(block, id, current, choose);
    return block.lines ? drawPayoff(block, id, current, choose) : drawFigure(block, current);
  });
  const note = (text) => html("p", { class: "note" }, text);
  if (drawn.length) return FIXED[id] ? [...drawn, note(FIXED[id])] : drawn;
  if (id !== "choose" && !current.presets.length) return [note("No preset is chosen.")];
  return [note(EMPTY[id] ?? "No chosen preset was measured on this workload and these threads.")];
}

function drawAnswers() {
  const focused = document.activeElement.id;
  for (const [id, blocks] of Object.entries(data.answers)) {
    const answer = document.querySelector(`#${id} .answer`);
    const scrolled = answer.querySelector(".table")?.scrollLeft;
    answer.replaceChildren(...drawAnswer(id, blocks));
    if (scrolled) answer.querySelector(".table")?.scrollTo(scrolled, 0);
  }
  markWideTables();
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

function offer(name, values, text = String) {
  const select = bar.elements[name];
  select.replaceChildren(...values.map((value) => new Option(text(value), value)));
  select.value = current[name];
}

function drawControls() {
  const workload = workloadNamed(current.workload);
  offer(
    "workload",
    data.workloads.map(({ name }) => name),
  );
  offer("n", workload?.sizes ?? [], count);
  offer("threads", data.threads);
  document.getElementById("what").textContent = workload?.what;
  for (const box of boxes) box.checked = current.presets.includes(box.value);
  menu.firstElementChild.textContent = `Presets: ${current.presets.length} of ${boxes.length}`;
}

function remember(change) {
  history.replaceState(null, "", fragmentOf({ ...current, ...change }));
  current = parseChoice(location.hash);
}

/** The section that holds the focus if that is on the screen, or else the first that fills it. */
function sectionInView() {
  const { top, bottom } = document.activeElement.getBoundingClientRect();
  const focused = sections.find((section) => section.contains(document.activeElement));
  if (focused && bottom > 0 && top < innerHeight) return focused.id;
  return sections.find((section) => section.getBoundingClientRect().bottom > innerHeight / 3)?.id;
}

function choose(change) {
  remember({ ...change, at: sectionInView() });
  drawControls();
  drawAnswers();
}

/** What is scrolled to, or takes the focus, must clear the sticky bar. */
function fitToBar() {
  document.documentElement.style.setProperty("--bar", `${bar.offsetHeight}px`);
  markWideTables();
}

function followUrl() {
  current = parseChoice(location.hash);
  for (const fold of folds) fold.open = current.open.includes(fold.id);
  for (const name of ["megabits", "queries"]) link.elements[name].value = current[name];
  link.elements.shared.checked = current.shared;
  drawControls();
  drawAnswers();
  fitToBar();
  document.getElementById(current.at)?.scrollIntoView();
}

menu.lastElementChild.append(
  ...data.presets.map((preset, i) => html("label", {}, boxes[i], " ", presetName(preset))),
);
bar.addEventListener("change", () => {
  const { workload, n, threads } = bar.elements;
  choose({ workload: workload.value, n: n.value, threads: threads.value, presets: ticked() });
});
menu.addEventListener("click", ({ target }) => {
  const sets = { usual: usualPresets, all: boxes.map(({ value }) => value), none: [] };
  if (target.matches("button")) choose({ presets: sets[target.value] });
});
menu.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  menu.open = false;
  menu.firstElementChild.focus();
});
for (const event of ["pointerdown", "focusin"]) {
  document.addEventListener(event, ({ target }) => {
    menu.open &&= menu.contains(target);
  });
}
link.addEventListener("input", () => {
  const { megabits, queries, shared } = link.elements;
  const fault = megabits.validationMessage || queries.validationMessage;
  link.querySelector("output").value = fault && `${fault} The plot keeps the last valid values.`;
  if (!fault) choose({ megabits: megabits.value, queries: queries.value, shared: shared.checked });
});
for (const form of [bar, link]) form.addEventListener("submit", (event) => event.preventDefault());
for (const fold of folds) {
  fold.addEventListener("toggle", () => {
    const open = folds.filter((other) => other.open).map(({ id }) => id);
    if (open.length !== current.open.length) choose({ open });
  });
}
new ResizeObserver(fitToBar).observe(bar);
// Once the URL describes a view, it follows the reader down the page.
window.addEventListener("scrollend", () => location.hash && remember({ at: sectionInView() }));
window.addEventListener("hashchange", followUrl);
document.querySelector("main").hidden = false;
followUrl();
