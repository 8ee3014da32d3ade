// The reader's whole view, which lives in the URL's fragment.

import { data } from "./dom.js";

export const sections = [...document.querySelectorAll("main > :is(section, details)")];
export const folds = [...document.querySelectorAll("main > details")];

export const usualPresets = data.presets.filter(({ usual }) => usual).map(({ name }) => name);

export const workloadNamed = (wanted) => data.workloads.find(({ name }) => name === wanted);

/** The first of `wishes` that is among `offered`, or else the first of those. */
const among = (offered, ...wishes) => wishes.find((wish) => offered.includes(wish)) ?? offered[0];

/** A number within the limits of the form's field of that name. */
function withinField(name, text) {
  const { min, max, step } = document.getElementById("link").elements[name];
  const value = Number(text);
  const isAllowed = value >= min && value <= max && (step === "any" || Number.isInteger(value));
  return isAllowed ? value : data.usual[name];
}

/** The view that a fragment describes. What it omits, or this report lacks, is the usual. */
export function parseChoice(fragment) {
  const wanted = new URLSearchParams(fragment.replace(/^#/, ""));
  const names = data.workloads.map(({ name }) => name);
  const workload = among(names, wanted.get("workload"), data.usual.workload);
  const { sizes, usual } = workloadNamed(workload) ?? { sizes: [] };
  const presets = wanted.has("preset") ? wanted.getAll("preset") : usualPresets;
  // A plain link to a section, such as #method, opens it.
  const open = wanted.has("open") ? wanted.getAll("open") : [fragment.slice(1)];
  const ids = sections.map(({ id }) => id);
  return {
    workload,
    n: among(sizes, Number(wanted.get("n")), usual),
    threads: among(data.threads, Number(wanted.get("threads")), data.usual.threads),
    presets: data.presets.map(({ name }) => name).filter((name) => presets.includes(name)),
    megabits: withinField("megabits", wanted.get("megabits")),
    queries: withinField("queries", wanted.get("queries")),
    shared: wanted.has("shared"),
    open: folds.map(({ id }) => id).filter((id) => open.includes(id)),
    // "section:column", with a minus in front to descend.
    sort: wanted.get("sort"),
    // The section that a link opens at. Only a link to no view at all opens at the top.
    at: wanted.size ? among(ids, wanted.get("at"), open[0]) : undefined,
  };
}

export function fragmentOf({ workload, n, threads, megabits, queries, ...choice }) {
  const fields = Object.entries({ workload, n, threads, megabits, queries });
  // An empty name tells a choice of none from no choice.
  for (const name of choice.presets.length ? choice.presets : [""]) fields.push(["preset", name]);
  for (const id of choice.open) fields.push(["open", id]);
  if (choice.shared) fields.push(["shared", "1"]);
  if (choice.at) fields.push(["at", choice.at]);
  if (choice.sort) fields.push(["sort", choice.sort]);
  return `#${new URLSearchParams(fields)}`.replaceAll("%2F", "/");
}
