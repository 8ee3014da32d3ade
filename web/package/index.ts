import start, { __wbg_reset_state, check } from "../generated/hs_web.js";
import gzipped from "../generated/verifier.wasm.gz";
import { type Refusal, VerifyError } from "./error.js";
import { fingerprints } from "./fingerprints.js";
import type { Content, Trust, Verified } from "./types.js";

export { type Code, type Refusal, VerifyError } from "./error.js";
export type * from "./types.js";

/** The largest bundle or key that is read. */
export const MAX_BYTES = 64_000_000;

let wasm: Promise<ArrayBuffer> | undefined;
let isSpoiled = false;

/**
 * The answer in a bundle, if its proof holds under just the keys that the reader trusts. Anything
 * else throws a `VerifyError`. The work is done on the calling thread, so use a worker in a page.
 */
export async function verify(bundle: Content, trust: Trust = {}): Promise<Verified> {
  const signers = parsed(trust.signer);
  const signings = parsed(trust.signing);
  const notBefore = trust.notBefore?.toISOString();
  const bytes = await read(bundle, "too-large");
  const key = trust.key === undefined ? undefined : await read(trust.key, "bad-key");

  let outcome: { Ok: Verified } | { Err: Refusal };
  try {
    wasm ??= unpacked(gzipped);
    await start({ module_or_path: wasm });
    // A trap unwinds nothing, so the memory that it leaves must serve no other check.
    if (isSpoiled) __wbg_reset_state();
    isSpoiled = true;
    outcome = JSON.parse(check(bytes, signers, key, signings, notBefore));
    isSpoiled = false;
  } catch (cause) {
    const message = "the check stopped with no verdict, perhaps for lack of memory";
    throw new VerifyError({ code: "failed", message }, cause);
  }
  if ("Err" in outcome) throw new VerifyError(outcome.Err);
  return outcome.Ok;
}

function unpacked(bytes: Uint8Array<ArrayBuffer>): Promise<ArrayBuffer> {
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).arrayBuffer();
}

function parsed(texts: string | string[] = []): string[] {
  try {
    return [texts].flat().flatMap(fingerprints);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw new TypeError("a fingerprint must be a string");
    throw new VerifyError({ code: "bad-fingerprint", message: error.message });
  }
}

async function read(content: Content, ifLarge: "too-large" | "bad-key"): Promise<Uint8Array> {
  const isBlob = content instanceof Blob;
  const size = isBlob ? content.size : content?.byteLength;
  if (typeof size !== "number") {
    throw new TypeError("give the file's content, as a Uint8Array, an ArrayBuffer or a Blob");
  }
  if (size > MAX_BYTES) {
    const message = `the file is over the limit of ${MAX_BYTES / 1e6} MB`;
    throw new VerifyError({ code: ifLarge, message });
  }
  return new Uint8Array(isBlob ? await content.arrayBuffer() : content);
}
