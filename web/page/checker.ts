// The worker, as the page sees it: one check at a time, and only the last one reports.

import source from "../generated/worker.txt";
import type { Job, Outcome } from "./worker.js";

const FAILED: Outcome = { refusal: { code: "failed", message: "" } };
const address = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));

let idle: Worker | undefined;
let busy: Worker | undefined;

/** Runs a check for no outcome, so that the browser has compiled the verifier when it is needed. */
export function rehearse(job: Job): void {
  idle = new Worker(address);
  idle.onerror = () => {
    idle = undefined;
  };
  idle.postMessage({ ...job, isRehearsal: true });
}

/** Stops the check that is under way, if there is one. It will not report. */
export function cancel(): void {
  busy?.terminate();
  busy = undefined;
}

export function check(job: Job, report: (outcome: Outcome) => void): void {
  cancel();
  const worker = idle ?? new Worker(address);
  idle = undefined;
  busy = worker;

  // A worker that was stopped may already have sent its outcome.
  worker.onmessage = (event: MessageEvent<Outcome>) => {
    if (busy !== worker) return;
    busy = undefined;
    idle = worker;
    report(event.data);
  };
  const fail = (event: Event) => {
    event.preventDefault();
    if (busy !== worker) return;
    cancel();
    report(FAILED);
  };
  worker.onerror = fail;
  worker.onmessageerror = fail;
  worker.postMessage(job);
}
