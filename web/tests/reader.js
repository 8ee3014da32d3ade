// The built page, open from the disk in Chromium.

import assert from "node:assert/strict";
import { after } from "node:test";
import { launch, PAGE } from "../chromium.js";

const usual = await launch();
after(() => usual.close());

/** Opens the page for the test `t`, which fails on any error in it or request from it. */
export async function open(t, { browser = usual, ...options } = {}) {
  const page = await browser.newPage(options);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.context().on("request", (request) => {
    if (request.url() !== PAGE.href && !/^(blob|data):/.test(request.url())) {
      faults.push(request.url());
    }
  });
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(PAGE.href);
  return { page, faults };
}

/** The title of the verdict, once there is one. */
export function verdict(page) {
  return page.locator("#verdict h2").textContent({ timeout: 300_000 });
}

/** Gives the page a bundle, and waits for the verdict. */
export async function choose(page, bundle) {
  await page.setInputFiles("#bundle", bundle);
  return verdict(page);
}

export async function check(page, bundle, fingerprint) {
  await page.fill("#signer", fingerprint);
  return choose(page, bundle);
}

export const textOf = (page, selector = "main") => page.locator(selector).innerText();

export function cells(page) {
  const texts = (rows) => rows.map((row) => Array.from(row.cells, (cell) => cell.textContent));
  return page.locator("tr").evaluateAll(texts);
}
