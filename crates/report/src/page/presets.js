// Presets wherever they are named. Tables, lines and notes know them by their labels.

import { data, html } from "./dom.js";

export const presetsByLabel = new Map(data.presets.map((preset) => [preset.label, preset]));

/** Whether something about the preset `label`, or about none, belongs to the choice. */
export const isChosen = (choice, label) =>
  !label || choice.presets.includes(presetsByLabel.get(label).name);

/** A preset's name with its colour and its warning. */
export const presetName = ({ name, mark, classes }) => [
  html("i", { class: classes }),
  name,
  mark && [" ", html("mark", {}, mark)],
];

/** The notes on the chosen presets, with those that say the same as one. */
export function drawNotes(notes, choice, { onlyOfPresets = false } = {}) {
  const applies = ({ preset }) => (preset ? isChosen(choice, preset) : !onlyOfPresets);
  const subjects = new Map();
  for (const { preset, text } of notes.filter(applies)) {
    subjects.set(text, [...(subjects.get(text) ?? []), preset]);
  }
  return [...subjects].map(([text, labels]) =>
    html("p", { class: "note" }, labels[0] ? `${labels.join(", ")}: ${text}.` : text),
  );
}
