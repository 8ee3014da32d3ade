// The two steps. Any change to them clears the verdict, and starts a new check.

import sampleBundle from "../generated/sample.hs";
import sampleSigner from "../generated/sample-signer.txt";
import { fingerprints } from "../package/fingerprints.js";
import * as checker from "./checker.js";
import { button, byId, element } from "./dom.js";
import * as result from "./result.js";
import { quoted } from "./text.js";

/** How long typing must pause before a check starts. */
const PAUSE_MS = 200;
/** The sender chose the file's name. This is too short to hold a fingerprint. */
const MOST_OF_NAME = 40;
/** Its signer is trusted in this job alone, and never goes into step 2. */
const SAMPLE = { bundle: new Blob([sampleBundle]), trust: { signer: sampleSigner } };

const signer = byId("signer", HTMLTextAreaElement);
const signing = byId("signing", HTMLTextAreaElement);
const pin = byId("pin", HTMLDetailsElement);
const files: { bundle?: File; key?: File } = {};
let pause: number | undefined;

/** The fingerprints in a field. If it holds anything else, this says so below it and gives null. */
function read(field: HTMLTextAreaElement): string[] | null {
  let found = null;
  let problem = "";
  try {
    found = fingerprints(field.value);
  } catch (error) {
    problem = (error as SyntaxError).message;
  }
  byId(`${field.id}-problem`, HTMLElement).textContent = problem;
  field.setAttribute("aria-invalid", String(found === null));
  return found;
}

function stop(): void {
  clearTimeout(pause);
  checker.cancel();
}

function update(delay = 0): void {
  stop();
  const { bundle, key } = files;
  const signers = read(signer);
  const signings = read(signing);
  // Half a table's fingerprint must not pass for none, which asks for less.
  const canCheck = bundle !== undefined && signings !== null;
  result.clear(canCheck);
  if (signings === null) pin.open = true;
  if (!canCheck) return;

  const trust = { signer: signers ?? [], key, signing: signings };
  pause = setTimeout(() => {
    checker.check({ bundle, trust }, (outcome) => {
      result.show(outcome, false);
      if ("refusal" in outcome && outcome.refusal.code === "signed-again") pin.open = true;
      const isTyping = signers === null;
      if (!isTyping) result.bringIntoView();
    });
  }, delay);
}

function setFile(role: "bundle" | "key", file: File | undefined): void {
  files[role] = file;
  const line = byId(`${role}-name`, HTMLElement);
  line.hidden = file === undefined;
  line.replaceChildren();
  if (file === undefined) return;

  const remove = button("Remove", () => {
    setFile(role, undefined);
    byId(`pick-${role}`, HTMLElement).focus();
    update();
  });
  remove.setAttribute("aria-label", `Remove the ${role}`);
  line.append(element("span", "note", "File:"), quoted(file.name, MOST_OF_NAME), remove);
  // One signer is trusted at a time: the one that was given last.
  if (role === "key") signer.value = "";
}

function trySample(): void {
  stop();
  setFile("bundle", undefined);
  result.clear(true);
  checker.check(SAMPLE, (outcome) => {
    result.show(outcome, true);
    result.bringIntoView();
  });
}

for (const role of ["bundle", "key"] as const) {
  const input = byId(role, HTMLInputElement);
  byId(`pick-${role}`, HTMLElement).addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    setFile(role, input.files?.[0]);
    // Otherwise choosing a new file of the same name would go unnoticed.
    input.value = "";
    update();
  });
}
signer.addEventListener("input", () => {
  setFile("key", undefined);
  update(PAUSE_MS);
});
signing.addEventListener("input", () => update(PAUSE_MS));
byId("sample", HTMLElement).addEventListener("click", trySample);

// A dropped file is only ever the bundle, so a key that came with it is not trusted by accident.
const dropZone = byId("drop", HTMLElement);
addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  dropZone.classList.add("ready");
});
addEventListener("dragleave", () => dropZone.classList.remove("ready"));
addEventListener("drop", (event) => {
  dropZone.classList.remove("ready");
  const dropped = Array.from(event.dataTransfer?.files ?? []);
  if (dropped.length === 0) return;
  event.preventDefault();
  setFile("bundle", dropped.find((file) => file.name.endsWith(".hs")) ?? dropped[0]);
  update();
});

checker.rehearse(SAMPLE);
