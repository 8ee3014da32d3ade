// Usage: node bench.js BUNDLES OUT
// Times the built page on each BUNDLES/qN.hs, from the choice of the file until its answer is drawn.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { setTimeout } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { launch, PAGE } from "./chromium.js";
import { verify } from "./dist/package/index.js";

const SAMPLES = 5;
/** Less than a reader takes to choose a file. The page compiles the verifier meanwhile. */
const CHOOSING_MS = 1000;
const [folder, out] = process.argv.slice(2);
const key = `${folder}/keys/verifying.key`;

/** In the page: notes the time from the next choice of a bundle to the frame after its verdict. */
function startClock() {
  window.elapsed = new Promise((resolve) => {
    let start;
    addEventListener("change", () => (start = performance.now()), { capture: true, once: true });
    const verdict = document.getElementById("verdict");
    const observer = new MutationObserver(() => {
      const title = verdict.querySelector("h2")?.textContent;
      if (title === undefined) return;
      observer.disconnect();
      requestAnimationFrame(() => resolve({ title, ms: performance.now() - start }));
    });
    observer.observe(verdict, { childList: true });
  });
}

/** The first check in a page that has been open for so long. */
async function sample(browser, bundle, openMs) {
  const page = await browser.newPage();
  await page.goto(PAGE.href);
  await page.setInputFiles("#key", key);
  await setTimeout(openMs);
  await page.evaluate(startClock);
  await page.setInputFiles("#bundle", bundle);
  const { title, ms } = await page.evaluate(() => window.elapsed);
  await page.close();
  if (title !== "Valid") throw new Error(`${bundle}: ${title}`);
  return ms;
}

async function median(browser, bundle, openMs) {
  const times = [];
  while (times.length < SAMPLES) times.push(await sample(browser, bundle, openMs));
  return Math.round(times.sort((a, b) => a - b)[SAMPLES >> 1]);
}

async function measure(browser, query) {
  const bundle = `${folder}/q${query}.hs`;
  const { sources } = await verify(readFileSync(bundle), { key: readFileSync(key) });
  return {
    workload: `tpch-q${query}`,
    n: sources.find((source) => source.dataset === "lineitem").count,
    bundle_bytes: statSync(bundle).size,
    median_ms: await median(browser, bundle, CHOOSING_MS),
    at_once_ms: await median(browser, bundle, 0),
  };
}

const queries = readdirSync(folder).flatMap((name) => name.match(/^q(\d+)\.hs$/)?.[1] ?? []);
if (queries.length === 0) throw new Error(`${folder} has no bundle such as q1.hs`);

const browser = await launch();
const times = [];
for (const query of queries.toSorted((a, b) => a - b)) {
  times.push(await measure(browser, query));
  console.log(JSON.stringify(times.at(-1)));
}
const page = readFileSync(PAGE);
const results = {
  commit: execFileSync("git", ["rev-parse", "HEAD"], { encoding: "utf8" }).trim(),
  date: new Date().toISOString().replace(/\.\d+/, ""),
  machine: { cpu: cpus()[0].model, cores: cpus().length, chromium: browser.version() },
  page: { bytes: page.length, gzipped_bytes: gzipSync(page).length },
  samples: SAMPLES,
  times,
};
await browser.close();
writeFileSync(out, `${JSON.stringify(results, null, 2)}\n`);
