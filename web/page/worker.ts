// Checks bundles away from the page's own thread.

import { type Refusal, VerifyError, verify } from "../package/index.js";
import type { Figure, Trust, Verified } from "../package/types.js";

export interface Job {
  bundle: Blob;
  trust: Trust;
  /** Nobody waits for its outcome. */
  isRehearsal?: boolean;
}

export type Shown = Pick<Verified, "sources" | "as_of" | "revealed" | "tables"> & {
  figure?: Figure;
};

export type Outcome = { shown: Shown } | { refusal: Refusal } | { unreadable: true };

async function check({ bundle, trust }: Job): Promise<Outcome> {
  try {
    const verified = await verify(bundle, trust);
    const { sources, as_of, revealed, tables } = verified;
    const figure = "function" in verified ? verified : undefined;
    return { shown: { sources, as_of, revealed, tables, figure } };
  } catch (error) {
    if (!(error instanceof VerifyError)) return { unreadable: true };
    const { code, message, kind, key_starts } = error;
    return { refusal: { code, message, kind, key_starts } };
  }
}

addEventListener("message", async (event: MessageEvent<Job>) => {
  const outcome = await check(event.data);
  if (!event.data.isRehearsal) postMessage(outcome);
});
