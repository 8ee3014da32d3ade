// Changes to a bundle that its checksums do not give away. docs/formats.md describes the envelope.

import assert from "node:assert/strict";
import { blake3 } from "@noble/hashes/blake3.js";

const MAGIC = Buffer.from("87626873", "hex");
const CHECKSUM_BYTES = 17;

function withLength(part) {
  const length = Buffer.alloc(8);
  length.writeBigUInt64LE(BigInt(part.length));
  return Buffer.concat([length, part]);
}

function mend(file) {
  const afterText = (start) => start + 1 + (file[start] - 0x60);
  const bodyStart = afterText(afterText(MAGIC.length + 1)) + 34;
  const parts = [file.subarray(0, bodyStart), blake3(file.subarray(bodyStart, -CHECKSUM_BYTES))];
  const context = Buffer.from("hs 1 checksum");
  const checksum = blake3(Buffer.concat(parts.map(withLength)), { context, dkLen: 16 });
  file.set(checksum, file.length - checksum.length);
}

/** A copy of `bundle`, after `change` has had its proof's bytes. */
export function forged(bundle, change) {
  const copy = Buffer.from(bundle);
  const start = copy.indexOf(MAGIC, 1);
  assert.equal(copy[start - 3], 0x59, "the proof's length takes two bytes");
  const proof = copy.subarray(start, start + copy.readUInt16BE(start - 2));
  change(proof);
  mend(proof);
  mend(copy);
  return copy;
}

/** A change that puts one text in place of another of its length. */
export function replacing(text, other) {
  return (bytes) => {
    assert.ok(bytes.includes(text), `there is no ${text}`);
    bytes.write(other, bytes.indexOf(text));
  };
}
