// Makes dist/package and dist/verify.html from the sources and from generated/, which
// scripts/build-web.sh fills first. It runs in this folder.

import { createHash } from "node:crypto";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

const read = (path) => readFileSync(path, "utf8");
const version = read("../Cargo.toml").match(/^version = "(.*)"$/m)[1];

/** One script or style sheet with all that `entry` imports. */
function bundled(entry, options = {}) {
  const loader = { ".gz": "binary", ".hs": "binary" };
  const target = ["chrome100", "firefox113", "safari16.4"];
  const common = { entryPoints: [entry], bundle: true, write: false, loader, target };
  return buildSync({ ...common, ...options }).outputFiles[0].text;
}

function writePackage() {
  const manifest = { ...JSON.parse(read("package/package.json")), version };
  writeFileSync("dist/package/package.json", `${JSON.stringify(manifest, null, 2)}\n`);
  writeFileSync("dist/package/index.js", bundled("package/index.ts", { format: "esm" }));
  copyFileSync("package/README.md", "dist/package/README.md");
  for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) {
    copyFileSync(`../${licence}`, `dist/package/${licence}`);
  }
}

function writePage() {
  // A page on a disk may start a worker only from text that it holds.
  writeFileSync("generated/worker.txt", bundled("page/worker.ts"));
  const script = bundled("page/main.ts");
  const style = bundled("page/page.css");
  const hash = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
  const policy = [
    "default-src 'none'",
    `script-src ${hash(script)} 'wasm-unsafe-eval'`,
    `style-src ${hash(style)}`,
    "worker-src blob:",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
  const parts = { policy, style, script, version };
  const page = read("page/page.html").replace(/\{(\w+)\}/g, (_, name) => parts[name]);
  writeFileSync("dist/verify.html", page);
}

writePackage();
writePage();
