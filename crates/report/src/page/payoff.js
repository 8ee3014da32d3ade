// The verifier's whole cost over the reader's link, and the n from which a proof pays.

import { drawFigure } from "./plot.js";
import { presetsByLabel } from "./presets.js";
import { drawTable } from "./table.js";
import { count, counted, quantity, range } from "./units.js";

const mapEnds = (estimate, change) => ({
  ...estimate,
  ...Object.fromEntries(["low", "mid", "high"].map((end) => [end, change(estimate[end], end)])),
});

/** The nanoseconds of one query. */
function costOfQuery({ verify, proof, key }, sendsData, { megabits, queries, shared }) {
  const bytes = key / queries + (sendsData && shared ? proof / queries : proof);
  return mapEnds(verify, (ns) => ns + (bytes * 8000) / megabits);
}

/** The cost of sending the data at `n`. It is linear between two measured sizes, and unknown outside. */
function interpolated(points, n) {
  const [below, above] = [points.findLast(([x]) => x <= n), points.find(([x]) => x >= n)];
  if (!below || !above) return undefined;
  const share = above === below ? 0 : (n - below[0]) / (above[0] - below[0]);
  return mapEnds(below[1], (ns, end) => ns + share * (above[1][end] - ns));
}

/** The measured n from which `points` stay below `baseline` by more than their intervals. */
function verdict(points, baseline) {
  const pairs = points.map(([n, own]) => ({ n, own, sent: interpolated(baseline, n) }));
  const compared = pairs.filter(({ sent }) => sent);
  if (!compared.length) return "nothing to compare with";
  const from = compared[compared.findLastIndex(({ own, sent }) => own.high >= sent.low) + 1];
  if (from) return `yes, from n = ${count(from.n)}`;
  const { n, own, sent } = compared.at(-1);
  return own.low <= sent.high ? `tied at n = ${count(n)}` : `not at n = ${count(n)}`;
}

function costCell(estimate) {
  if (!estimate) return { text: "–" };
  const [text, aside] = [quantity(estimate.mid, "ns"), range(estimate, "ns")];
  return { text, aside, value: estimate.mid, unit: "ns", estimate };
}

function verdicts(lines, baseline) {
  const rows = lines.map(({ preset, points }) => {
    const [n, cost] = points.at(-1);
    const cells = [
      { text: preset },
      { text: verdict(points, baseline.points) },
      { text: count(n), value: n },
      costCell(cost),
      costCell(interpolated(baseline.points, n)),
    ];
    return [{ preset }, cells];
  });
  const columns = ["preset", "does it pay?", "largest n", "cost there", "sending the data"];
  return { title: `Against ${baseline.preset}`, columns, rows, notes: [] };
}

export function drawPayoff({ axis, lines: measured, notes }, id, choice, choose) {
  const lines = measured
    .filter(([, points]) => points.length)
    .map(([preset, points]) => {
      const { sendsData } = presetsByLabel.get(preset);
      return {
        preset,
        sendsData,
        points: points.map((p) => [p.n, costOfQuery(p, sendsData, choice)]),
      };
    });
  const { workload, threads, queries, shared, megabits } = choice;
  const datasets = shared ? "one dataset" : "new datasets";
  const situation = `${counted(queries, "query", "queries")} on ${datasets}, at ${megabits} Mbit/s`;
  const title = `${workload}, ${counted(threads, "thread")}: ${situation}`;
  const panels = [{ title: "cost of one query", horizontal: axis, unit: "ns", lines }];

  const baseline = lines.find(({ sendsData }) => sendsData);
  if (!baseline) {
    const lack = { text: "No preset that sends the data was timed here, so there is no verdict." };
    return drawFigure({ title, panels, notes: [...notes, lack] }, choice);
  }
  // The baseline is drawn whether or not it was chosen.
  const presets = [...choice.presets, presetsByLabel.get(baseline.preset).name];
  const table = verdicts(
    lines.filter(({ sendsData }) => !sendsData),
    baseline,
  );
  return [
    ...drawFigure({ title, panels, notes }, { ...choice, presets }),
    ...drawTable(table, id, choice, choose),
  ];
}
