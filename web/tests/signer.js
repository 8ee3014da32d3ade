// Files that `hs` makes, in a folder of their own.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const folder = mkdtempSync(join(tmpdir(), "hs-web-"));
after(() => rmSync(folder, { recursive: true }));

let files = 0;

export function newPath(name) {
  files += 1;
  return join(folder, `${files}-${name}`);
}

export function written(name, content) {
  const path = newPath(name);
  writeFileSync(path, content);
  return path;
}

export function hs(...args) {
  const env = { ...process.env, HS_STATE: join(folder, "state") };
  const options = { env, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 };
  return execFileSync(join(ROOT, "scripts/hs.sh"), args, options);
}

export const hsJson = (...args) => JSON.parse(hs(...args, "--json"));

export const sample = (name) => join(ROOT, "samples", name);

export class Signer {
  constructor(...flags) {
    this.keys = newPath("keys");
    hs("keygen", "--out", this.keys, ...flags);
    this.fingerprint = hsJson("inspect", this.key("verifying")).key_fingerprint;
  }

  key(role) {
    return join(this.keys, `${role}.key`);
  }

  sign(data, dataset, ...flags) {
    const out = newPath("table.signed");
    hs("sign", data, "--key", this.key("signing"), "--dataset", dataset, "--out", out, ...flags);
    return out;
  }

  /** The arguments are those of `hs eval`, less the key and the output. */
  prove(...args) {
    const out = newPath("answer.hs");
    hs("eval", ...args, "--key", this.key("evaluation"), "--out", out);
    return out;
  }

  bundle(...args) {
    return this.prove(...args, "--bundle");
  }
}

export const signer = new Signer("--max-values", "100000");
export const payroll = signer.sign(sample("payroll.csv"), "payroll", "--all");
export const QUERY =
  "SELECT department, count(*) AS staff, avg(bonus) AS bonus FROM payroll GROUP BY department";
export const honest = signer.bundle(payroll, "--query", QUERY);
export const honestBytes = readFileSync(honest);

/** A bundle about the table `staff`: `payroll`, and two parts of another signer's. */
export function pooled() {
  const other = new Signer("--max-values", "16");
  const first = other.sign(sample("payroll.csv"), "branch", "--all");
  const second = other.sign(sample("payroll.csv"), "branch", "--after", first);
  const source = (it, name) =>
    `[[source]]\ntable = "staff"\ndataset = "${name}"\nkey = '${it.key("verifying")}'\n`;
  const sources = written("sources.toml", source(signer, "payroll") + source(other, "branch"));
  const flags = ["--key", other.key("evaluation"), "--sources", sources];
  const query = "SELECT count(*) AS n FROM staff WHERE pay > 0";
  const bundle = signer.bundle(payroll, first, second, ...flags, "--query", query);
  return { bundle, fingerprints: [signer.fingerprint, other.fingerprint] };
}
