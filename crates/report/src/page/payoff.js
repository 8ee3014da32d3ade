// The verifier's whole cost over the reader's link, and the n from which a proof pays.

import { drawFigure } from "./plot.js";
import { presetsByLabel } from "./presets.js";
import { drawTable } from "./table.js";
import { count, counted, duration, range } from "./units.js";

const ENDS = ["low", "mid", "high"];
const mapEnds = (estimate, change) => ({
  ...estimate,
  ...Object.fromEntries(ENDS.map((end) => [end, change(estimate[end], end)])),
});

/** The nanoseconds of one query. */
function costOfQuery({ verify, proof, key }, sendsData, { megabits, queries, shared }) {
  const bytes = key / queries + (sendsData && shared ? proof / queries : proof);
  return mapEnds(verify, (ns) => ns + (bytes * 8000) / megabits);
}

/** The point `share` of the way from `a` to `b` on a logarithmic axis. */
const between = (a, b, share) => a * (b / a) ** share;

/** The cost at `n` on the line as it is drawn: straight between measured sizes, and no further. */
function onLine(points, n) {
  const [below, above] = [points.findLast(([x]) => x <= n), points.find(([x]) => x >= n)];
  if (!below || !above) return undefined;
  const share = above === below ? 0 : Math.log(n / below[0]) / Math.log(above[0] / below[0]);
  const basis = below[1].basis ?? above[1].basis;
  return { ...mapEnds(below[1], (ns, end) => between(ns, above[1][end], share)), basis };
}

/** Whether `points` end clear below `baseline`, and where they last cross it. */
function verdict(points, baseline) {
  const sizes = [...new Set([...points, ...baseline].map(([n]) => n))].sort((a, b) => a - b);
  const pairs = sizes.map((n) => ({ n, own: onLine(points, n), sent: onLine(baseline, n) }));
  const compared = pairs.filter(({ own, sent }) => own && sent);
  if (!compared.length) return { text: "nothing to compare with" };
  const last = compared.at(-1);
  if (last.own.low > last.sent.high) return { text: `not at n = ${count(last.n)}` };
  if (last.own.high >= last.sent.low) return { text: `tied at n = ${count(last.n)}` };

  const index = compared.findLastIndex(({ own, sent }) => own.mid >= sent.mid);
  if (index < 0) return { text: `yes, from n = ${count(compared[0].n)}, the least measured` };
  const [before, after] = compared.slice(index);
  const [excess, saving] = [before, after].map(({ own, sent }) => Math.log(own.mid / sent.mid));
  const crossing = between(before.n, after.n, excess / (excess - saving));
  return {
    text: `yes, from about n = ${count(Number(crossing.toPrecision(2)))}`,
    aside: `interpolated between n = ${count(before.n)} and ${count(after.n)}`,
  };
}

function costCell(estimate) {
  if (!estimate) return { text: "–" };
  const [text, aside] = [duration(estimate.mid), range(estimate)];
  return { text, aside, value: estimate.mid, unit: "ns", estimate };
}

function verdicts(lines, baseline, { workload, threads, queries, shared, megabits }) {
  const rivals = lines.filter(({ sendsData }) => !sendsData);
  const rows = rivals.map(({ preset, points }) => {
    const [n, cost] = points.at(-1);
    const cells = [
      { text: preset },
      verdict(points, baseline.points),
      { text: count(n), value: n },
      costCell(cost),
      costCell(onLine(baseline.points, n)),
    ];
    return [{ preset }, cells];
  });
  const columns = ["preset", "does it pay?", "largest n", "cost there", "sending the data"];
  const facets = {
    against: baseline.preset,
    workload,
    threads,
    "bandwidth (Mbit/s)": megabits,
    "queries under one key": queries,
    datasets: shared ? "one for all queries" : "a new one for each query",
  };
  return { title: `Against ${baseline.preset}`, facets, columns, rows, notes: [] };
}

export function drawPayoff({ figure, lines: measured, notes }, id, choice, choose) {
  const lines = measured
    .filter(([, points]) => points.length)
    .map(([preset, points]) => {
      const { sendsData } = presetsByLabel.get(preset);
      const costs = points.map((point) => [point.n, costOfQuery(point, sendsData, choice)]);
      return { preset, sendsData, points: costs };
    });
  const { workload, threads, queries, shared, megabits } = choice;
  const datasets = shared ? "one dataset" : "new datasets";
  const situation = `${counted(queries, "query", "queries")} on ${datasets}, at ${megabits} Mbit/s`;
  const title = `${workload}, ${counted(threads, "thread")}: ${situation}`;

  // The figure was drawn for the usual link.
  const revise = (label, drawn) => {
    for (const [i, [n, cost]] of lines.find(({ preset }) => preset === label).points.entries()) {
      const [place] = drawn[i].dataset.at.split(" ");
      drawn[i].dataset.at = [place, ...ENDS.map((end) => Math.log10(cost[end]))].join(" ");
      const tooltip = `${label} at n = ${count(n)}: ${duration(cost.mid)} (${range(cost)})`;
      drawn[i].querySelector("title").textContent = tooltip;
    }
  };
  const baseline = lines.find(({ sendsData }) => sendsData);
  if (!baseline) {
    const lack = { text: "No preset that sends the data was timed here, so there is no verdict." };
    return drawFigure({ figure, title, notes: [...notes, lack] }, choice, revise);
  }
  // The baseline is drawn whether or not it was chosen.
  const presets = [...choice.presets, presetsByLabel.get(baseline.preset).name];
  return [
    ...drawFigure({ figure, title, notes }, { ...choice, presets }, revise),
    ...drawTable(verdicts(lines, baseline, choice), id, choice, choose),
  ];
}
