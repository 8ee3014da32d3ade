// A report's pages, open in Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const which = (name) => execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" });
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? which("chromium").trim(),
});
after(() => browser.close());

/** Follows `link` from the report's page for the test `t`, which fails on any error in it or request from it. */
export async function open(t, folder, link = "", viewport = { width: 1280, height: 800 }) {
  const page = await browser.newPage({ viewport });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => /^http/.test(request.url()) && faults.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  const base = pathToFileURL(`${folder}/index.html`);
  await page.goto(new URL(link, base).href);
  return page;
}

/** The content of the file that a click on `button` saves. */
export async function saved(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return readFileSync(await download.path(), "utf8");
}
