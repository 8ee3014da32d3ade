// Shows a figure that plot/svg.rs drew: it drops the lines that were not chosen, and zooms in.

import { data, html, saveButton } from "./dom.js";
import { drawNotes, isChosen } from "./presets.js";

const all = (root, selector) => [...root.querySelectorAll(selector)];
const numbers = (text) => text.split(" ").map(Number);
const moveTo = (element, x, y) => element.setAttribute("transform", `translate(${x} ${y})`);
const presetOf = (line) => data.presets[line.dataset.preset].label;

/** Stretches `axis` over `places`, keeps the ticks that fit, and returns the pixel of a place. */
function zoomAxis(axis, places) {
  const isVertical = axis.matches(".up");
  const ticks = all(axis, "[data-at]").map((tick) => ({ tick, place: Number(tick.dataset.at) }));
  // A vertical axis runs from one round value to another.
  const round = isVertical ? ticks.map(({ place }) => place).sort((a, b) => a - b) : [];
  const [least, most] = [Math.min(...places), Math.max(...places)];
  const low = round.findLast((place) => place <= least) ?? least;
  const high = round.find((place) => place > most) ?? most;
  const [from, to] = numbers(axis.dataset.pixels);
  const pixel = (place) => from + (high > low ? (place - low) / (high - low) : 0.5) * (to - from);

  const kept = [];
  for (const { tick, place } of ticks) {
    const [at, room] = [pixel(place), Number(tick.dataset.room)];
    const collides = kept.some((other) => Math.abs(other.at - at) < other.room + room);
    if (place < low || place > high || collides) tick.remove();
    else kept.push({ at, room });
    moveTo(tick, isVertical ? 0 : at, isVertical ? at : 0);
  }
  return pixel;
}

function zoomPanel(panel) {
  const places = all(panel, "[data-preset] [data-at]").map((point) => numbers(point.dataset.at));
  const [xs, ys] = [places.map(([x]) => x), places.flatMap(([, ...ends]) => ends)];
  const across = zoomAxis(panel.querySelector(".across"), xs);
  const up = zoomAxis(panel.querySelector(".up"), ys);
  for (const line of all(panel, "[data-preset]")) {
    const path = all(line, "[data-at]").map((point) => {
      const [x, ...ends] = numbers(point.dataset.at);
      const [low, mid, high] = ends.map(up);
      moveTo(point, across(x), mid);
      const bar = `M-3 ${low - mid}h6m-3 0V${high - mid}m-3 0h6`;
      point.querySelector(".bars")?.setAttribute("d", bar);
      return `${across(x)} ${mid}`;
    });
    line.querySelector(".line").setAttribute("d", `M${path.join("L")}`);
  }
}

/** Those of `slots` that still hold a line, moved up into the places of those that do not. */
function closeGaps(slots) {
  const transforms = slots.map((slot) => slot.getAttribute("transform"));
  const kept = slots.filter((slot) => slot.querySelector("[data-preset]"));
  for (const slot of slots) {
    if (kept.includes(slot)) slot.setAttribute("transform", transforms[kept.indexOf(slot)]);
    else slot.remove();
  }
  return kept;
}

/**
 * The figure with the chosen lines, or only its notes if there are none. `revise` may first change
 * the points of each line.
 */
export function drawFigure({ figure, title, notes }, choice, revise) {
  const file = document.getElementById(figure)?.content.firstElementChild.cloneNode(true);
  for (const line of file ? all(file, "[data-preset]") : []) {
    if (!isChosen(choice, presetOf(line))) line.remove();
    else if (line.closest(".panel")) revise?.(presetOf(line), all(line, "[data-at]"));
  }
  const panels = file ? closeGaps(all(file, ".panel")) : [];
  if (!panels.length) return drawNotes(notes, choice, { onlyOfPresets: true });
  panels.forEach(zoomPanel);
  for (const heading of all(file, ":scope > :is(title, .heading)")) heading.textContent = title;
  file.querySelector("style").textContent = document.getElementById("plot-style").textContent;

  // On the page, the legend and the panels flow with the width of the screen.
  const legend = closeGaps(all(file, ".key")).map(({ firstElementChild: sample }) => {
    const picture = document.getElementById("sample").content.firstElementChild.cloneNode();
    picture.append(sample.cloneNode(true));
    return html("li", {}, picture, presetOf(sample));
  });
  const pictures = panels.map((panel) => panel.firstElementChild.cloneNode(true));
  const save = saveButton("SVG", title, () => new XMLSerializer().serializeToString(file));
  const drawn = html(
    "figure",
    {},
    html("figcaption", {}, html("span", {}, title), save),
    html("ul", { class: "legend" }, legend),
    html("div", { class: "panels" }, pictures),
    drawNotes(notes, choice),
  );
  return [drawn];
}
