// The npm package, in Node.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { MAX_BYTES, VerifyError, verify } from "../dist/package/index.js";
import { forged, replacing } from "./forge.js";
import {
  honest,
  honestBytes,
  hs,
  hsJson,
  newPath,
  payroll,
  pooled,
  ROOT,
  sample,
  signer,
  written,
} from "./signer.js";

const trust = { signer: signer.fingerprint };
const refuses = (promise, code) => assert.rejects(promise, { name: "VerifyError", code });

/** Asserts that the package and `hs verify --json` say the same of a bundle. */
async function agree(bundle, fingerprint = signer.fingerprint) {
  const flags = [fingerprint].flat().flatMap((it) => ["--trust", it]);
  const printed = hsJson("verify", bundle, ...flags);
  const { tables, sources, ...answer } = await verify(readFileSync(bundle), {
    signer: fingerprint,
  });
  const among = (all, some) => Object.fromEntries(Object.keys(some).map((it) => [it, all[it]]));
  assert.ok(answer.rows ?? answer.answers ?? answer.value);
  assert.deepEqual(answer, among(printed, answer));
  assert.equal(sources.length, printed.sources.length);
  sources.forEach(({ pinned, ...source }, index) => {
    assert.deepEqual(source, among(printed.sources[index], source));
  });
}

test("it agrees with hs on queries, reports and functions", async () => {
  const sites = signer.sign(sample("sites.csv"), "sites", "--all", "--unique", "department");
  const queries = [
    "SELECT median(pay), stddev(pay), max(hired), count(DISTINCT department) FROM payroll",
    "SELECT year(hired) AS y, sum(pay) FROM payroll GROUP BY y ORDER BY sum(bonus) DESC, y LIMIT 3",
    "SELECT count(*) FROM payroll LIMIT 4294967296; SELECT min(pay) > 4294967297 FROM payroll",
  ];
  await agree(honest);
  for (const query of queries) await agree(signer.bundle(payroll, "--query", query));
  const joined = "SELECT city, sum(pay) FROM payroll JOIN sites USING (department) GROUP BY city";
  await agree(signer.bundle(payroll, sites, "--query", joined));
  await agree(signer.bundle(payroll, "--function", "variance", "--column", "bonus"));
  const weights = ["--weights", written("weights.csv", `w\n${"0\n2\n".repeat(7)}`)];
  const pay = signer.sign(sample("payroll.csv"), "pay", "--column", "pay");
  await agree(signer.bundle(pay, "--function", "sum(w*x)", ...weights));
});

test("it agrees with hs on tables that were signed in format version 1", async () => {
  const old = join(ROOT, "crates/cli/tests/fixtures/v1/sumcheck-variance");
  const bundle = newPath("old.hs");
  const files = [`${old}/table.signed`, "--key", `${old}/evaluation.key`, "--out", bundle];
  hs("eval", ...files, "--query", "SELECT count(*) FROM t", "--bundle");
  await agree(bundle, hsJson("inspect", `${old}/verifying.key`).key_fingerprint);
});

test("it orders joins as hs does when their pairs number over 2^32", async () => {
  const bundle = join(ROOT, "web/tests/fixtures/joins.hs");
  await agree(bundle, hsJson("inspect", bundle).key_fingerprint);
});

test("a bundle of several signers needs just their fingerprints", async () => {
  const { bundle, fingerprints } = pooled();
  await agree(bundle, fingerprints);
  const bytes = readFileSync(bundle);
  await refuses(verify(bytes, trust), "unconfirmed");
  await refuses(verify(bytes, { signer: [signer.fingerprint, "0".repeat(64)] }), "other-signer");
  await refuses(verify(honestBytes, { signer: fingerprints }), "signer-left-out");
  const notBefore = new Date(Date.now() + 60_000);
  await refuses(verify(bytes, { signer: fingerprints, notBefore }), "stale");
  await verify(bytes, { signer: fingerprints, notBefore: new Date(0) });
});

test("a bundle never vouches for its own key", async () => {
  const error = await verify(honestBytes).catch((error) => error);
  assert.ok(error instanceof VerifyError);
  assert.equal(error.code, "unconfirmed");
  assert.deepEqual(error.key_starts, [signer.fingerprint.slice(0, 8)]);
  await refuses(verify(honestBytes, { signer: "" }), "unconfirmed");
  await refuses(verify(honestBytes, { signer: "0".repeat(64) }), "other-signer");
  await refuses(verify(honestBytes, { signer: error.key_starts }), "bad-fingerprint");
  await refuses(verify(honestBytes, { key: honestBytes }), "bad-key");
  await refuses(verify(honestBytes, { ...trust, signing: "0".repeat(64) }), "other-signing");
});

test("it takes a key, and each form of content", async () => {
  const { rows } = await verify(honestBytes, { key: readFileSync(signer.key("verifying")) });
  assert.deepEqual((await verify(new Blob([honestBytes]), trust)).rows, rows);
  assert.deepEqual((await verify(Uint8Array.from(honestBytes).buffer, trust)).rows, rows);
  await assert.rejects(verify(honest, trust), TypeError);
  await refuses(verify(new Uint8Array(MAX_BYTES + 1), trust), "too-large");
});

test("no altered or truncated bundle passes, or stops the verifier", async () => {
  assert.deepEqual(
    forged(honestBytes, () => {}),
    honestBytes,
  );
  await refuses(verify(forged(honestBytes, replacing("Support", "Surport")), trust), "invalid");
  await refuses(verify(forged(honestBytes, replacing("avg(", "sum(")), trust), "invalid");
  const isRefusal = (error) => ["invalid", "damaged"].includes(error.code);
  for (let step = 1; step < 60; step += 1) {
    const at = (bytes) => 70 + Math.floor((bytes.length - 90) * (step / 60) ** 2);
    const flip = (bytes) => {
      bytes[at(bytes)] ^= 1;
    };
    await assert.rejects(verify(forged(honestBytes, flip), trust), isRefusal, `step ${step}`);
    await refuses(verify(honestBytes.subarray(0, at(honestBytes)), trust), "damaged");
  }
});

test("the packed package installs elsewhere, with its types, and its example runs", () => {
  const app = newPath("app");
  mkdirSync(app);
  const run = (...command) =>
    execFileSync(command[0], command.slice(1), { cwd: app, encoding: "utf8", stdio: "pipe" });
  writeFileSync(join(app, "package.json"), '{ "type": "module" }');
  const packed = run("npm", "pack", "--silent", join(ROOT, "web/dist/package")).trim();
  run("npm", "install", "--offline", "--no-audit", "--no-fund", `./${packed}`);

  for (const page of ["docs/browser.md", "web/package/README.md"]) {
    const example = readFileSync(join(ROOT, page), "utf8").match(/```js\n(.*?)```/s)[1];
    writeFileSync(join(app, "example.js"), example);
    assert.match(run("node", "example.js", honest, signer.fingerprint), /'Research', '5'/);
  }

  const typed = `import { verify } from "homsig-verifier";
    const verified = await verify(new Uint8Array(), { signer: "" });
    export const count: number | undefined = verified.sources[0]?.count;
    // @ts-expect-error
    await verify("pay.hs");`;
  writeFileSync(join(app, "typed.ts"), typed);
  const tsc = join(ROOT, "web/node_modules/.bin/tsc");
  run(tsc, "--noEmit", "--strict", "--module", "nodenext", "typed.ts");
});
