// Figures of the chosen presets, on axes that fit them, in the look of the report's SVG files.

import { html, saveButton, svg } from "./dom.js";
import { drawNotes, isChosen, presetsByLabel } from "./presets.js";
import { count, quantity, range } from "./units.js";

const [PANEL_WIDTH, PANEL_HEIGHT] = [340, 300];
const [LEFT, RIGHT, TOP, BOTTOM, INSET] = [58, 14, 30, PANEL_HEIGHT - 44, 22];
/** Points nearer than this many pixels are set `DODGE` apart, within `DODGE_WIDTH`. */
const [COINCIDENT, DODGE, DODGE_WIDTH] = [3, 6, 36];

const label = (kind, x, y, text) => svg("text", { class: kind, x, y }, text);

/** The function that takes the ends of `values` to those of `pixels`. */
function scale(transform, values, [from, to]) {
  const [low, high] = [values[0], values.at(-1)].map(transform);
  return (value) =>
    from + (high > low ? (transform(value) - low) / (high - low) : 0.5) * (to - from);
}

/** Round values that enclose `values`. */
function roundTicks(values) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const decades = Math.log10(high / low);
  let ticks = [];
  for (let power = Math.floor(Math.log10(low)) - 1; ; power += Math.floor(decades / 9) + 1) {
    for (const step of decades < 2 ? [1, 2, 5] : [1]) {
      const tick = step * 10 ** power;
      ticks = tick <= low ? [tick] : [...ticks, tick];
      if (tick > high) return ticks;
    }
  }
}

function drawLine({ classes, marker }, path, markers, bars) {
  const dashes = classes.includes("insecure") && "6 4";
  return svg(
    "g",
    { class: classes },
    svg("path", { class: "line", d: `M${path.join("L")}`, "stroke-dasharray": dashes }),
    bars && svg("path", { class: "bars", d: bars }),
    markers.map(([at, tooltip]) =>
      svg("path", { class: "marker", d: `M${at}${marker}` }, svg("title", {}, tooltip)),
    ),
  );
}

const sample = (style) => drawLine(style, ["0 7", "32 7"], [["16 7", style.label]]);

function drawPanel({ title, horizontal, unit, lines }, width) {
  const points = lines.flatMap((line) => line.points);
  const commits = Array.isArray(horizontal) && horizontal;
  const xs = [...new Set(points.map(([x]) => x))].sort((a, b) => a - b);
  const ys = roundTicks(points.flatMap(([, { low, high }]) => [low, high]));
  const right = width - RIGHT;
  const across = scale(commits ? (x) => x : Math.log10, xs, [LEFT + INSET, right - INSET]);
  const up = scale(Math.log10, ys, [BOTTOM, TOP]);

  const labels = [label("title", LEFT, TOP - 10, title)];
  let grid = "";
  for (const y of ys) {
    grid += `M${LEFT} ${up(y)}H${right}`;
    labels.push(
      label(
        "tick end",
        LEFT - 6,
        up(y) + 4,
        quantity(y, unit).replace(/(\.\d*[1-9])0+ |\.0+ /, "$1 "),
      ),
    );
  }
  // Ticks stand at the measured values, but for those whose labels would collide.
  let freeBelow = width + 10;
  for (const x of xs.toReversed()) {
    const text = commits ? commits[x].slice(0, 8) : count(x);
    const half = (text.length + 1) * 3.5;
    if (across(x) + half > freeBelow) continue;
    freeBelow = across(x) - half;
    grid += `M${across(x)} ${TOP}V${BOTTOM}`;
    labels.push(label("tick middle", across(x), BOTTOM + 16, text));
  }
  const axis = commits ? "commit, oldest first" : horizontal;
  labels.push(label("tick middle", (LEFT + right) / 2, BOTTOM + 33, axis));

  const drawn = lines.map(({ preset, points: own }) => {
    let bars = "";
    const markers = own.map((point) => {
      const [x, y] = point;
      const crowd = points.filter(
        (p) => p[0] === x && Math.abs(up(p[1].mid) - up(y.mid)) < COINCIDENT,
      );
      const gap = Math.min(DODGE, DODGE_WIDTH / crowd.length);
      const pixel = across(x) + (crowd.indexOf(point) - (crowd.length - 1) / 2) * gap;
      if (y.low < y.high) bars += `M${pixel - 3} ${up(y.low)}h6m-3 0V${up(y.high)}m-3 0h6`;
      const where = commits ? `commit ${commits[x]}` : `n = ${count(x)}`;
      const spread = y.low < y.high ? ` (${range(y, unit)})` : "";
      const tooltip = `${preset} at ${where}: ${quantity(y.mid, unit)}${spread}`;
      return [`${pixel.toFixed(1)} ${up(y.mid).toFixed(1)}`, tooltip];
    });
    return drawLine(
      presetsByLabel.get(preset).style,
      markers.map(([at]) => at),
      markers,
      bars,
    );
  });
  return [labels, svg("path", { class: "grid", d: grid }), drawn];
}

/** The figure as a file that stands alone. */
function svgFile(title, panels, styles) {
  const columns = [1, 2, 4].includes(panels.length) ? 2 : 3;
  const width = Math.max(columns * PANEL_WIDTH, 24 + 9 * title.length);
  const legendTop = 36 + Math.ceil(panels.length / columns) * PANEL_HEIGHT;
  const height = legendTop + 20 * (styles.length + 1);
  const placed = (x, y, ...parts) => svg("g", { transform: `translate(${x} ${y})` }, ...parts);
  const file = svg(
    "svg",
    { class: "hs-plot saved", role: "img", width, height, viewBox: `0 0 ${width} ${height}` },
    svg("title", {}, title),
    svg("style", {}, document.getElementById("plot-style").textContent),
    svg("rect", { class: "paper", width, height }),
    label("heading", 12, 24, title),
    panels.map((panel, i) => {
      const [x, y] = [(i % columns) * PANEL_WIDTH, 36 + Math.floor(i / columns) * PANEL_HEIGHT];
      return placed(x, y, ...drawPanel(panel, panels.length === 1 ? width : PANEL_WIDTH));
    }),
    styles.map((style, i) =>
      placed(12, legendTop + 6 + 20 * i, sample(style), label("", 38, 11, style.short_label)),
    ),
  );
  return new XMLSerializer().serializeToString(file);
}

/** `figure` with the chosen lines, or only its notes if there are none. */
export function drawFigure({ title, panels: all, notes }, choice) {
  const isShown = ({ preset, points }) => points.length && isChosen(choice, preset);
  const panels = all
    .map((panel) => ({ ...panel, lines: panel.lines.filter(isShown) }))
    .filter(({ lines }) => lines.length);
  if (!panels.length)
    return drawNotes(
      notes.filter(({ preset }) => preset),
      choice,
    );

  const shown = new Set(panels.flatMap(({ lines }) => lines.map(({ preset }) => preset)));
  const styles = [...presetsByLabel.values()].map((p) => p.style).filter((s) => shown.has(s.label));
  const legend = styles.map((style) => {
    const picture = { class: "hs-plot", viewBox: "0 0 32 14", "aria-hidden": "true" };
    return html("li", {}, svg("svg", picture, sample(style)), style.label);
  });
  const isAlone = all.length === 1;
  const width = isAlone
    ? Math.min(Math.max(document.body.clientWidth - 32, 300), 620)
    : PANEL_WIDTH;
  const pictures = panels.map((panel) => {
    const viewBox = `0 0 ${width} ${PANEL_HEIGHT}`;
    const picture = { class: "hs-plot", role: "img", "aria-label": panel.title, viewBox };
    return svg("svg", picture, ...drawPanel(panel, width));
  });
  const save = saveButton("SVG", title, () => svgFile(title, panels, styles));
  const drawn = html(
    "figure",
    { class: isAlone && "alone" },
    html("figcaption", {}, html("span", {}, title), save),
    html("ul", { class: "legend" }, legend),
    html("div", { class: "panels" }, pictures),
    drawNotes(notes, choice),
  );
  return [drawn];
}
