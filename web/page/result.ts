// The part of the page below the steps.

import { answer } from "./answer.js";
import { byId, element, note } from "./dom.js";
import { quotedBlock } from "./text.js";
import { banner, UNREADABLE, VALID, verdictOf } from "./verdict.js";
import type { Outcome } from "./worker.js";

const verdict = byId("verdict", HTMLElement);
const details = byId("details", HTMLElement);

export function clear(isChecking: boolean): void {
  verdict.replaceChildren(...(isChecking ? [element("p", "checking", "Checking…")] : []));
  details.replaceChildren();
}

export function show(outcome: Outcome, isSample: boolean): void {
  if ("shown" in outcome) {
    details.replaceChildren(...answer(outcome.shown));
    verdict.replaceChildren(banner(isSample ? { ...VALID, title: "Valid (sample)" } : VALID));
  } else if ("refusal" in outcome) {
    const words = verdictOf(outcome.refusal);
    details.replaceChildren(...(words.hasReason ? reason(outcome.refusal.message) : []));
    verdict.replaceChildren(banner(words));
  } else {
    verdict.replaceChildren(banner(UNREADABLE));
  }
  if (isSample) {
    const words = "A made-up payroll, signed with a throwaway key. It is about no file of yours.";
    verdict.prepend(element("p", "sample", element("strong", "", "Sample. "), words));
  }
}

export function bringIntoView(): void {
  verdict.scrollIntoView({ block: "nearest" });
}

function reason(message: string): HTMLElement[] {
  // A fingerprint that a file puts on the page must not be there to copy into step 2.
  const masked = message.replace(/([0-9a-f]{8})[0-9a-f]{8,}/gi, "$1…");
  return [note("The reason, which may quote the file:"), quotedBlock(masked)];
}
