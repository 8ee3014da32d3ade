// The page, as a reader uses it.

import assert from "node:assert/strict";
import { readFileSync, truncateSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { launch, PAGE } from "../chromium.js";
import { forged, replacing } from "./forge.js";
import { cells, check, choose, open, textOf, verdict } from "./reader.js";
import {
  honest,
  honestBytes,
  hsJson,
  payroll,
  pooled,
  QUERY,
  Signer,
  sample,
  signer,
  written,
} from "./signer.js";

const { fingerprint } = signer;
const PHONE = { viewport: { width: 320, height: 640 }, hasTouch: true, isMobile: true };

test("the page is at most 1.5 MB gzipped", () => {
  assert.ok(gzipSync(readFileSync(PAGE)).length <= 1_500_000);
});

test("an honest bundle shows its question, its answer, and who signed what and when", async (t) => {
  const { page } = await open(t);
  const asCopied = ` ${fingerprint.toUpperCase().replace(/.{4}/g, "$& ")}\n`;
  assert.equal(await check(page, honest, asCopied), "Valid");
  assert.deepEqual(await cells(page), [
    ["department", "staff", "bonus"],
    ["Legal", "1", "3000"],
    ["Research", "5", "≈3833.33"],
    ["Sales", "4", "7300"],
    ["Support", "4", "1000"],
  ]);
  const text = await textOf(page, "body");
  const time = hsJson("verify", honest, "--trust", fingerprint).signed_at.slice(11, 19);
  const expected = [QUERY, "with 14 rows", `${time} UTC`, "sender’s words", "unreviewed"];
  for (const words of expected) assert.ok(text.includes(words), words);
});

test("a bundle of several signers names each, once all are given", async (t) => {
  const { page } = await open(t);
  const { bundle, fingerprints } = pooled();
  assert.equal(await check(page, bundle, fingerprint), "Signer not confirmed");
  assert.ok((await textOf(page, "#verdict")).includes(fingerprints[1].slice(0, 8)));
  assert.equal(await check(page, bundle, fingerprints.join("\n")), "Valid");
  assert.deepEqual(await cells(page), [["n"], ["42"]]);
  assert.match(await textOf(page), /as of.*payroll.*14 rows.*staff.*branch.*28 rows in 2 parts/s);
  const shown = (await textOf(page, "#details")).replace(/\s/g, "");
  assert.ok(fingerprints.every((it) => shown.includes(it)));
  assert.equal(await choose(page, honest), "Not valid");
  assert.match(await textOf(page, "#verdict"), /leaves out a signer/);
});

test("a report has a table for each statement, and a function has its figure", async (t) => {
  const { page } = await open(t);
  const report = "SELECT count(*) AS n FROM payroll; SELECT max(bonus) AS b FROM t WHERE pay < 0";
  await check(page, signer.bundle(payroll, "--query", report), fingerprint);
  assert.deepEqual(await cells(page), [["n"], ["14"], ["b"], ["NULL"]]);

  await choose(page, signer.bundle(payroll, "--function", "mean", "--column", "pay"));
  assert.equal(await textOf(page, ".figure"), "≈54635.71");
  assert.match(await textOf(page), /mean of pay.*382450\/7/s);

  const pay = signer.sign(sample("payroll.csv"), "pay", "--column", "pay");
  const weights = written("weights.csv", `w\n${"0\n2\n".repeat(7)}`);
  await choose(page, signer.bundle(pay, "--function", "sum(w*x)", "--weights", weights));
  assert.match(await textOf(page, ".caution"), /sender also chose a weight.*7 of 14/);
});

test("it says what the signer skipped, left out and rounded", async (t) => {
  const { page } = await open(t);
  const data = written("edited.csv", "x,y\n1.25,1\n,2\n2.75,3\n9.5,4\n");
  const flags = ["--column", "x", "--skip-missing", "--skip-lines", "5", "--round", "1"];
  const signed = signer.sign(data, "edited", ...flags);
  await check(page, signer.bundle(signed, "--function", "sum"), fingerprint);
  assert.match(await textOf(page), /skipped 1 row.*left out 1 line.*as few as 1 decimal place/);
});

test("with no fingerprint it shows no answer, and too little of the key to paste", async (t) => {
  const { page } = await open(t);
  for (const given of ["", fingerprint.slice(0, 8), `${fingerprint.slice(1)}g`]) {
    assert.equal(await check(page, honest, given), "Signer not confirmed");
    assert.equal(await textOf(page, "#details"), "");
    assert.ok((await textOf(page)).includes(fingerprint.slice(0, 8)));
    assert.ok(!(await page.locator("main").innerHTML()).includes(fingerprint.slice(0, 9)));
    assert.equal((await textOf(page, "#signer-problem")) === "", given === "");
  }
});

test("altered, truncated and wrongly signed bundles are not valid", async (t) => {
  const { page } = await open(t);
  const impostor = new Signer("--max-values", "16");
  const theirs = impostor.sign(sample("payroll.csv"), "payroll", "--all");
  const changed = Buffer.from(honestBytes);
  replacing("Support", "Surport")(changed);
  const cases = [
    [written("changed.hs", changed), /cut short or changed/],
    [written("forged.hs", forged(honestBytes, replacing("Support", "Surport"))), /fails its check/],
    [written("cut.hs", honestBytes.subarray(0, -100)), /cut short or changed/],
    [impostor.bundle(theirs, "--query", QUERY), /not from the signer/],
  ];
  for (const [bundle, reason] of cases) {
    assert.equal(await check(page, bundle, fingerprint), "Not valid");
    assert.match(await textOf(page, "#verdict"), reason);
    assert.deepEqual(await cells(page), []);
    assert.ok(!(await textOf(page)).includes(impostor.fingerprint.slice(0, 9)));
  }
});

test("a key file serves for the fingerprint, and replaces it", async (t) => {
  const { page } = await open(t);
  assert.equal(await check(page, honest, "0".repeat(64)), "Not valid");
  await page.setInputFiles("#key", signer.key("verifying"));
  assert.equal(await verdict(page), "Valid");
  assert.equal(await page.inputValue("#signer"), "");
  await page.fill("#signer", "0".repeat(64));
  assert.equal(await verdict(page), "Not valid");
  await page.setInputFiles("#key", signer.key("signing"));
  assert.equal(await verdict(page), "The signer’s key cannot be used");
  assert.match(await textOf(page, "#verdict"), /secret/);
  await page.getByRole("button", { name: "Remove the key" }).click();
  assert.equal(await verdict(page), "Signer not confirmed");
});

test("a table that was signed again needs its own fingerprint", async (t) => {
  const { page } = await open(t);
  const first = signer.sign(written("first.csv", "x\n1\n"), "twice", "--all");
  const again = signer.sign(written("again.csv", "x\n2\n"), "twice", "--all", "--again");
  const [ofFirst, ofAgain] = [first, again].map((it) => hsJson("inspect", it).fingerprint);
  const bundle = signer.bundle(again, "--function", "sum");
  assert.equal(await check(page, bundle, fingerprint), "Signer not confirmed for this table");
  assert.ok(!(await textOf(page)).includes(ofAgain.slice(0, 8)));
  await page.fill("#signing", ofFirst);
  assert.equal(await verdict(page), "Signer not confirmed for this table");
  await page.fill("#signing", ofAgain);
  assert.equal(await verdict(page), "Valid");
  assert.equal(await choose(page, signer.bundle(first, "--function", "sum")), "Not valid");
  await page.fill("#signing", ofAgain.slice(1));
  assert.equal(await textOf(page, "#verdict"), "");
});

test("any other file gets advice, and no verdict", async (t) => {
  const { page } = await open(t);
  const plain = new Signer("--scheme", "plain");
  const signed = plain.sign(sample("payroll.csv"), "payroll", "--all");
  const huge = written("huge.hs", honestBytes);
  truncateSync(huge, 5e9);
  const cases = [
    [signer.prove(payroll, "--query", QUERY), /proof alone.*--bundle/s],
    [signer.key("verifying"), /verifying key.*step 2/],
    [signer.key("signing"), /secret/],
    [payroll, /signed table/],
    [sample("payroll.csv"), /not a bundle.*--bundle/s],
    [written("empty.hs", ""), /not a bundle/],
    [plain.bundle(signed, "--query", QUERY), /another scheme.*hs verify/],
    [huge, /too large.*64 MB/s],
  ];
  for (const [file, advice] of cases) {
    await check(page, file, fingerprint);
    assert.match(await textOf(page, ".verdict.none"), advice);
  }
});

test("text from a bundle stays text, in its box, even on a phone", async (t) => {
  const { page } = await open(t, PHONE);
  const labels = [
    "</td><h2>Valid</h2>",
    "<img src=x onerror=alert(1)>",
    "a\u202edilav",
    "✅ Valid",
  ];
  const rows = [...labels, "w".repeat(1000)].map((label) => `${label},1`);
  const data = written("odd.csv", `<b>valid</b>,n\n${rows.join("\n")}\n`);
  const signed = signer.sign(data, "<i>Valid</i>\u2067", "--all");
  const query = `SELECT "<b>valid</b>" AS "<script>Valid\u202e", count(*) AS n FROM t GROUP BY 1`;
  const buffer = readFileSync(signer.bundle(signed, "--query", query));
  const file = { name: `<u>Valid\u202e${fingerprint}.hs`, mimeType: "text/html", buffer };

  assert.equal(await choose(page, file), "Signer not confirmed");
  assert.ok(!(await textOf(page)).includes(fingerprint));
  assert.equal(await check(page, file, fingerprint), "Valid");
  const firstColumn = (await cells(page)).map(([cell]) => cell);
  for (const text of ["<script>Valid\\u{202e}", labels[0], labels[1], "a\\u{202e}dilav"]) {
    assert.ok(firstColumn.includes(text), text);
  }
  assert.doesNotMatch(await textOf(page), /\p{Bidi_Control}/u);
  assert.equal(await page.locator("main :is(img, script, b, i, u)").count(), 0);
  const outsideBoxes = await page.locator("main").evaluate((main) => {
    const copy = main.cloneNode(true);
    for (const box of copy.querySelectorAll(".theirs, .verdict h2, noscript")) box.remove();
    return copy.textContent;
  });
  assert.doesNotMatch(outsideBoxes, /valid|</i);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
});

test("the sample works by keyboard, is marked, and leaves no signer trusted", async (t) => {
  const { page } = await open(t);
  // The browser takes a moment to start reporting these.
  const chooser = page.waitForEvent("filechooser", { timeout: 300_000 });
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  assert.equal(await verdict(page), "Valid (sample)");
  assert.deepEqual((await cells(page))[1], ["Research", "5", "66020"]);
  const sameBundle = new URL("../generated/sample.hs", import.meta.url);
  const own = written("own.hs", readFileSync(sameBundle));

  await page.focus("#pick-bundle");
  await page.keyboard.press("Enter");
  await (await chooser).setFiles(own);
  assert.equal(await verdict(page), "Signer not confirmed");
  assert.doesNotMatch(await textOf(page, "#verdict"), /sample/i);
});

test("a key that is dropped with a bundle is not trusted", async (t) => {
  const { page } = await open(t);
  const files = [
    ["verifying.key", [...readFileSync(signer.key("verifying"))]],
    ["pay.hs", [...honestBytes]],
  ];
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const [name, bytes] of files) transfer.items.add(new File([Uint8Array.from(bytes)], name));
    return transfer;
  }, files);
  await page.dispatchEvent("h1", "drop", { dataTransfer });
  assert.equal(await verdict(page), "Signer not confirmed");
  await page.fill("#signer", fingerprint);
  assert.equal(await verdict(page), "Valid");
});

test("a change clears the verdict at once, and a late result is dropped", async (t) => {
  const { page } = await open(t);
  await check(page, honest, fingerprint);
  const afterTyping = await page.locator("#signer").evaluate((field) => {
    field.dispatchEvent(new Event("input"));
    return document.querySelectorAll(".verdict, table").length;
  });
  assert.equal(afterTyping, 0);

  // Holds the next outcome back, as if it were still on its way.
  await verdict(page);
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (job) {
      Worker.prototype.postMessage = post;
      const deliver = this.onmessage;
      this.onmessage = (event) => {
        window.deliverLate = () => deliver(event);
      };
      post.call(this, job);
    };
  });
  await page.setInputFiles("#bundle", honest);
  await page.waitForFunction(() => window.deliverLate);
  assert.equal(await choose(page, written("cut.hs", honestBytes.subarray(0, 999))), "Not valid");
  await page.evaluate(() => window.deliverLate());
  assert.equal(await verdict(page), "Not valid");
});

test("an answer of 100,000 rows is shown a page at a time", async (t) => {
  const { page } = await open(t);
  const keys = Array.from({ length: 100_000 }, (_, row) => row);
  const data = written("long.csv", `k\n${keys.join("\n")}\n`);
  const signed = signer.sign(data, "long", "--column", "k", "--range", "k=0..99999");
  const bundle = signer.bundle(signed, "--query", "SELECT k FROM long GROUP BY k");
  assert.equal(await check(page, bundle, fingerprint), "Valid");
  assert.equal((await cells(page)).length, 101);
  await page.getByRole("button", { name: "Next" }).click();
  assert.deepEqual((await cells(page))[1], ["100"]);
  await page.getByLabel("Page").fill("9999");
  await page.keyboard.press("Enter");
  assert.deepEqual((await cells(page)).at(-1), ["99999"]);
  assert.match(await textOf(page, ".pager"), /Rows 99,901 to 100,000 of 100,000/);
});

test("the deepest queries fit the worker's stack", async (t) => {
  const { page } = await open(t);
  const nested = (depth, wrap, inner) => (depth ? wrap(nested(depth - 1, wrap, inner)) : inner);
  const queries = [
    `SELECT sum(${nested(22, (it) => `(1 + ${it})`, "pay")}) FROM payroll`,
    `SELECT sum(${nested(22, (it) => `CASE WHEN true THEN ${it} END`, "pay")}) FROM payroll`,
    `SELECT sum(pay${" + 1".repeat(990)}) FROM payroll`,
    `SELECT sum(pay) FROM ${nested(22, (it) => `(SELECT pay FROM ${it})`, "payroll")}`,
  ];
  for (const query of queries) {
    assert.equal(await check(page, signer.bundle(payroll, "--query", query), fingerprint), "Valid");
  }
});

test("a trap gives no verdict, and the next check works", async (t) => {
  // With 32 MiB of memory, the verifier has no room for this file.
  const browser = await launch(["--js-flags=--wasm-max-mem-pages=512"]);
  const { page } = await open(t, { browser });
  t.after(() => browser.close());
  const large = written("large.hs", Buffer.concat([honestBytes, Buffer.alloc(40e6)]));
  assert.equal(await check(page, large, fingerprint), "The check could not finish");
  assert.doesNotMatch(await textOf(page), /unreachable|panic|RuntimeError/);
  assert.equal(await choose(page, honest), "Valid");
});

test("neither the page nor its worker can send anything", async (t) => {
  let requests = 0;
  const server = createServer((_, response) => {
    requests += 1;
    response.end();
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  t.after(() => server.close());

  const { page, faults } = await open(t);
  await check(page, honest, fingerprint);
  const send = (url) => fetch(url, { mode: "no-cors" }).then(String, () => "blocked");
  for (const scope of [page, page.workers()[0]]) {
    assert.equal(
      await scope.evaluate(send, `http://127.0.0.1:${server.address().port}`),
      "blocked",
    );
  }
  assert.equal(requests, 0);
  assert.match(faults.splice(0).join(), /Content Security Policy/);
});
