// Made-up results, and what `hs report` draws from them.

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";

const hs = process.env.HS ?? fileURLToPath(new URL("../../../scripts/hs.sh", import.meta.url));
const work = mkdtempSync(join(tmpdir(), "hs-report-"));
after(() => rmSync(work, { recursive: true }));

const OPERATIONS = ["keygen", "sign", "eval", "verify", "prepare", "verify_prepared"];

export const blank = (commit = "abc1234", day = 2) => ({
  format: 1,
  suite: "default",
  commit,
  date: `2026-01-0${day}T00:00:00Z`,
  machine: { cpu: "Test CPU", cores: 2, rustc: "rustc 1.95.0" },
  pairing_ns: 1e6,
  presets: [],
  times: [],
  sizes: [],
  skipped: [],
});

/** Adds a preset whose every operation takes `ms` ± 5% on one thread, and half of that on two. */
export function measure(run, scheme, preset, options) {
  const { ms, sizes, workload = "variance", threads = [1, 2], ...rest } = options;
  const { proof = () => 500, key = () => 1000, ...claims } = rest;
  if (!run.presets.some((known) => known.scheme === scheme && known.preset === preset)) {
    run.presets.push({ scheme, preset, security_bits: 100, assumption: "a hard one", ...claims });
  }
  for (const n of sizes) {
    const of = { scheme, preset, workload, n };
    for (const count of threads) {
      const ns = (ms * 1e6) / count;
      const spread = { min_ns: ns * 0.9, low_ns: ns * 0.95, high_ns: ns * 1.05, max_ns: ns * 1.1 };
      const time = { ...of, ...spread, threads: count, median_ns: ns, samples: 9 };
      run.times.push(...OPERATIONS.map((operation) => ({ ...time, operation })));
    }
    const bytes = { signing_key: 32, evaluation_key: 64, verifying_key: key(n), proof: proof(n) };
    for (const object in bytes) run.sizes.push({ ...of, object, bytes: bytes[object] });
  }
}

export function sample(commit, day) {
  const run = blank(commit, day);
  const sizes = [20, 1000, 100_000];
  measure(run, "sent", "default", { ms: 0.1, sizes, succinct: false, proof: (n) => n });
  measure(run, "short", "default", { ms: 10, sizes });
  measure(run, "short", "slow", { ms: 5000, sizes: [20] });
  measure(run, "keyed", "default", { ms: 10.5, sizes: [20, 1000], key: (n) => 1000 * n * n });
  measure(run, "keyed", "default", { ms: 10.5, sizes: [400], threads: [2] });
  measure(run, "weak", "default", { ms: 1, sizes: [20], security_bits: 0 });
  measure(run, "short", "default", { ms: 30, sizes: [2, 4], workload: "deep" });
  const refused = { scheme: "keyed", preset: "default", workload: "variance", n: 100_000 };
  run.skipped.push({ ...refused, reason: "the key is too large" });
  return run;
}

/** Runs `hs report`, and returns the folder that it wrote. */
export function report(...runs) {
  const folder = mkdtempSync(join(work, "report-"));
  const paths = runs.map((run, i) => {
    const path = join(folder, `run-${i}.json`);
    writeFileSync(path, JSON.stringify(run));
    return path;
  });
  execFileSync(hs, ["report", ...paths, "--out", folder]);
  return folder;
}

export function committedReport() {
  const results = fileURLToPath(new URL("../../../results", import.meta.url));
  const out = mkdtempSync(join(work, "committed-"));
  copyFileSync(join(results, "secrecy.json"), join(out, "secrecy.json"));
  execFileSync(hs, ["report", join(results, "results.json"), "--out", out]);
  return out;
}

export const NAME = `=1+1"'</script><evil a=b>&amp;\\input{x}%$#_^~ é名;@x; ＝y`;

export function hostileReport() {
  const odd = blank(NAME);
  measure(odd, NAME, NAME, {
    ms: 1e-8,
    sizes: [1, 9e15],
    workload: NAME,
    proof: () => 0,
    caveat: NAME,
  });
  measure(odd, "[sent]", "*", { ms: 1e11, sizes: [1, 9e15], workload: NAME, succinct: false });
  return report(odd);
}
