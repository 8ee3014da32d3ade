// The verdicts, in the page's own words. No text from a file stands in one.

import type { Refusal } from "../package/error.js";
import { byId, element } from "./dom.js";

export interface Verdict {
  /** `none` is for a file that could not be judged. */
  look: "valid" | "invalid" | "unconfirmed" | "none";
  title: string;
  lines: string[];
  /** Whether the verifier's own message adds to these. */
  hasReason?: boolean;
}

export const VALID: Verdict = {
  look: "valid",
  title: "Valid",
  lines: [
    "The answer below is what the question gives on the data of the signers that you gave.",
    "Whether that data is true rests on them. The proof’s scheme is our own, and unreviewed.",
  ],
};

export const UNREADABLE = unjudged(
  "The file could not be read",
  "It may be a folder, or have been moved or changed. Choose it again.",
);

const ASK_FOR_BUNDLE = "Ask the sender for a bundle, which “hs eval --bundle” makes.";
const SECRET = "This is a signing key, which is secret. Send it to nobody.";

function invalid(...lines: string[]): Verdict {
  return { look: "invalid", title: "Not valid", lines };
}

function unjudged(title: string, ...lines: string[]): Verdict {
  return { look: "none", title, lines };
}

export function verdictOf({ code, kind, key_starts = [] }: Refusal): Verdict {
  const starts = key_starts.join(", ");
  switch (code) {
    case "stale":
    case "invalid": {
      const lines = ["The proof fails its check. Do not rely on what you were told it shows."];
      return { ...invalid(...lines), hasReason: true };
    }
    case "damaged": {
      const lines = ["The bundle was cut short or changed. Ask the sender for a new copy."];
      return { ...invalid(...lines), hasReason: true };
    }
    case "other-signer":
      return invalid(
        `This bundle is not from the signers that you gave. It has a key whose fingerprint starts with ${starts}.`,
        "See that you copied the right fingerprint. If you did, do not rely on this bundle.",
      );
    case "signer-left-out":
      return invalid(
        `This bundle leaves out a signer that you gave: the one whose fingerprint starts with ${starts}.`,
        "Its answer does not count that signer’s rows.",
      );
    case "other-signing":
      return invalid("This bundle is not about the exact table that you asked for in step 2.");
    case "unconfirmed":
      return {
        look: "unconfirmed",
        title: "Signer not confirmed",
        lines: [
          "Anyone can make a bundle, so nothing is checked or shown until you say whose it must be.",
          `Give each signer’s fingerprint in step 2. Still to be given, by how they start: ${starts}.`,
        ],
      };
    case "signed-again":
      return {
        look: "unconfirmed",
        title: "Signer not confirmed for this table",
        lines: [
          "The bundle reads a table whose name was signed more than once, with different data.",
          "Ask the signer for the fingerprint of the table that they stand by, and give it in step 2, under “Ask for one exact table”.",
        ],
      };
    case "not-a-bundle":
      return unjudged("This is not a bundle", ...adviceOn(kind));
    case "unsupported":
      return {
        ...unjudged(
          "This page cannot check this bundle",
          "It is of another scheme, or from a later release. Check it with the command “hs verify”.",
        ),
        hasReason: true,
      };
    case "too-large":
      return unjudged(
        "This file is too large",
        "This page reads up to 64 MB. If the file is a bundle, check it with the command “hs verify”.",
      );
    case "bad-key":
    case "bad-fingerprint":
      return {
        ...unjudged(
          "The signer’s key cannot be used",
          ...(kind === "signing-key" ? [SECRET] : []),
          "Step 2 needs the signer’s fingerprint, or their file verifying.key.",
        ),
        hasReason: true,
      };
    case "bad-time":
    case "failed":
      return unjudged(
        "The check could not finish",
        "That says nothing about the bundle. This browser may be too old, lack the memory, or have WebAssembly turned off.",
        "Try another browser or device, or the command “hs verify”.",
      );
  }
}

function adviceOn(kind: string | undefined): string[] {
  switch (kind) {
    case "table-proof":
      return ["It is a proof alone, without the signer’s key.", ASK_FOR_BUNDLE];
    case "verifying-key":
      return ["It is a verifying key. If the signer gave it to you, choose it in step 2."];
    case "signing-key":
      return [SECRET];
    case "evaluation-key":
      return ["It is an evaluation key, which serves to make proofs.", ASK_FOR_BUNDLE];
    case "signed-table":
      return ["It is a signed table, which holds the data itself and no answer.", ASK_FOR_BUNDLE];
    default:
      return ["If it is an archive, unpack it first.", ASK_FOR_BUNDLE];
  }
}

export function banner({ look, title, lines }: Verdict): HTMLElement {
  const paragraphs = lines.map((line) => element("p", "", line));
  const words = element("div", "", element("h2", "", title), ...paragraphs);
  const made = element("div", `verdict ${look}`, words);
  if (look !== "none") {
    made.prepend(byId(`shape-${look}`, HTMLTemplateElement).content.cloneNode(true));
  }
  return made;
}
