// The page as a reader uses it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { open, saved } from "./chromium.js";
import { blank, committedReport, hostileReport, measure, NAME, report, sample } from "./fixture.js";

const usual = report(sample("earlier", 1), sample());
const [committed, hostile] = [committedReport(), hostileReport()];

const FOLDS = [
  "tpch",
  "levels",
  "linear",
  "growth",
  "features",
  "skipped",
  "published",
  "floors",
  "history",
  "method",
];
const UNFOLDED = `#${FOLDS.map((id) => `open=${id}`).join("&")}`;
const PHONE = { width: 375, height: 700 };

const text = (page, selector) => page.locator(selector).innerText();
const rowNames = (page, id) => page.locator(`#${id} tbody th`).allInnerTexts();
const row = (page, id, name) => page.locator(`#${id} tbody tr`, { hasText: name }).innerText();
const choose = (page, name, value) => page.selectOption(`[name=${name}]`, value);

async function toggle(page, name) {
  await page.click("#presets summary");
  await page.click(`#presets [value="${name}"]`);
  await page.keyboard.press("Escape");
}

test("the answers fit five screens, with the warning and one preset for each scheme", async (t) => {
  const page = await open(t, committed);
  assert.ok((await page.evaluate(() => document.body.scrollHeight)) <= 5 * 800);
  assert.ok((await page.getByText("Nothing here has been audited").first().boundingBox()).y < 400);
  const schemes = (await rowNames(page, "costs")).map((name) => name.split("/")[0]);
  assert.ok(schemes.length > 3);
  assert.deepEqual(schemes, [...new Set(schemes)]);
});

test("choosing presets changes rows, ties and axes", async (t) => {
  const page = await open(t, usual, "#open=growth");
  const ticks = () => page.locator("#growth [aria-label=eval] .tick.end").allTextContents();
  assert.match(await row(page, "costs", "short/default"), /10.0 ms =a\s9.50–10.5 ms/);
  assert.deepEqual(await ticks(), [
    "100 µs",
    "1 ms",
    "10 ms",
    "50 µs",
    "500 µs",
    "5 ms",
    "200 µs",
    "2 ms",
    "20 ms",
  ]);

  await toggle(page, "short/slow");
  await toggle(page, "keyed/default");
  const names = ["sent/default", "short/default", "short/slow", "weak/default insecure"];
  assert.deepEqual(await rowNames(page, "costs"), names);
  assert.doesNotMatch(await row(page, "costs", "short/default"), /=a/);
  assert.deepEqual(await ticks(), ["100 µs", "1 ms", "10 ms", "100 ms", "1 s", "10 s"]);
  const tooltips = await page.locator("#growth [aria-label=eval] title").allTextContents();
  assert.ok(tooltips.includes("short/default at n = 1,000: 10.0 ms (9.50–10.5 ms)"));

  await toggle(page, "none");
  await page.reload();
  assert.equal(await text(page, "#costs .answer"), "No preset is chosen.");
});

test("every section follows the choice or says why not", async (t) => {
  const page = await open(t, usual, UNFOLDED);
  await choose(page, "n", "400");
  assert.match(await text(page, "#costs"), /keyed\/default: timed on 2 threads, not on 1/);
  assert.match(await text(page, "#growth"), /keyed\/default: not timed on 1 thread at n = 400/);
  await choose(page, "n", "100000");
  assert.match(await text(page, "#costs"), /keyed\/default: refused, since the key is too large/);

  await choose(page, "workload", "deep");
  await choose(page, "threads", "2");
  assert.match(await row(page, "costs", "short/default"), /15.0 ms/);
  for (const id of ["costs", "payoff", "growth", "history"]) {
    assert.match(await text(page, `#${id} .answer`), /^deep.* 2 threads/);
  }
  assert.match(await text(page, "#skipped"), /No chosen preset refused/);
  assert.match(await text(page, "#choose"), /does not follow the choice above, since/);
});

test("a proof pays by the reader's link, key included, and only where measured", async (t) => {
  const page = await open(t, usual);
  // 10 ms, and 500 + 1,000 / 100 bytes at 10 Mbit/s; against 0.1 ms and 100,010 bytes.
  assert.match(await row(page, "payoff", "short"), /from about n = 12,000.*10.4 ms.*80.1 ms/s);
  assert.match(await row(page, "payoff", "keyed"), /not at n = 1,000\s+1,000\s+8.01 s/);

  await page.fill("[name=megabits]", "0.1");
  assert.match(
    await row(page, "payoff", "short"),
    /about n = 590\s+interpolated between n = 20 and 1,000/,
  );
  await page.check("[name=shared]");
  await page.fill("[name=queries]", "1000");
  assert.match(await row(page, "payoff", "short"), /not at n = 100,000/);

  await page.fill("[name=megabits]", "0");
  assert.match(await text(page, "#link output"), /keeps the last valid/);
  assert.match(await text(page, "#payoff .answer"), /1,000 queries on one dataset, at 0.1 Mbit/);
});

test("a link carries the whole view, and a damaged one falls back to the usual", async (t) => {
  const page = await open(t, usual);
  const untouched = await text(page, "main");
  await choose(page, "n", "1000");
  await choose(page, "threads", "2");
  await toggle(page, "weak/default");
  await page.click("#growth summary");
  await page.waitForFunction(() => location.hash.includes("&open=growth"));
  await page.fill("[name=queries]", "7");
  for (const _ of ["ascending", "descending"]) await page.click('[id="costs:eval"]');
  const names = ["keyed/default", "short/default", "sent/default"];
  assert.deepEqual(await rowNames(page, "costs"), names);

  const linked = await open(t, usual, await page.evaluate(() => location.hash));
  assert.equal(await text(linked, "main"), await text(page, "main"));
  assert.equal(await linked.inputValue("[name=queries]"), "7");
  const damaged = await open(t, usual, "#workload=%&n=3&threads=x&queries=0&megabits=Infinity");
  assert.equal(await text(damaged, "main"), untouched);
  assert.ok(await (await open(t, usual, "#method")).getByText("What is not timed").isVisible());
});

test("tables save as CSV and copy a row to a line, and plots save as SVG", async (t) => {
  const page = await open(t, usual, "#preset=short/default&preset=weak/default&open=growth");
  const lines = (await saved(page, page.locator("#costs .save"))).trim().split("\r\n");
  assert.match(
    lines[0],
    /^preset,security \(bits\),keygen \(ns\),keygen low.*,proof \(bytes\),n,threads,workload$/,
  );
  assert.match(
    lines[1],
    /^short\/default,100,10000000,9500000,10500000,95% interval,.*,500,20,1,variance$/,
  );
  assert.match(lines[2], /^weak\/default \(insecure\),0,/);
  assert.equal(lines.length, 3);

  const copied = await page.locator("#costs tbody").evaluate((body) => {
    getSelection().selectAllChildren(body);
    return getSelection().toString();
  });
  assert.equal(copied.trim().split("\n").length, 2);

  const file = await saved(page, page.locator("#growth .save").first());
  const found = await page.evaluate((source) => {
    const image = new DOMParser().parseFromString(source, "image/svg+xml");
    return ["parsererror", "style", ".bars"].map((s) => image.querySelectorAll(s).length);
  }, file);
  assert.deepEqual(found, [0, 1, 6 * 4]);
  assert.ok(file.includes("weak/default (insecure)") && !file.includes("keyed"));
});

test("on a phone nothing overflows but the tables that say so", async (t) => {
  const page = await open(t, committed, UNFOLDED, PHONE);
  await page.click("#presets summary");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
  assert.ok(await page.locator("#costs .cue").isVisible());
  for (const id of ["choose", "schemes", "skipped"]) {
    const widths = (cells) => cells.map((cell) => cell.offsetWidth);
    const cells = await page.locator(`#${id} tbody :is(th, td)`).evaluateAll(widths);
    assert.deepEqual([...new Set(cells)], [PHONE.width - 32], id);
  }
});

test("on a phone every table keeps its row labels when it is scrolled", async (t) => {
  for (const link of [UNFOLDED, "secrecy.html"]) {
    const page = await open(t, committed, link, PHONE);
    const lefts = await page.locator("main .table, .prose table").evaluateAll((tables) =>
      tables
        .filter((table) => table.scrollWidth > table.clientWidth)
        .map((table) => {
          table.scrollLeft = table.scrollWidth;
          return table.querySelector("tbody tr > *").getBoundingClientRect().left;
        }),
    );
    assert.ok(lefts.length > 4 && lefts.every((left) => Math.abs(left - 16) < 1), `${lefts}`);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
  }
});

test("the secrecy page shows its intervals and plots without a mouse or a script", async (t) => {
  const page = await open(t, committed, "secrecy.html");
  const rows = await page.locator("tr", { hasText: "bfv/encryption" }).allInnerTexts();
  assert.equal(rows.length, 4);
  for (const cells of rows) assert.equal(cells.match(/–\d/g).length, 4, cells);
  assert.equal(await page.locator(".panel").count(), 12);
  assert.equal(await page.locator("script, [title]").count(), 0);
});

test("a link opens at the section that was in view", async (t) => {
  const top = (page, id) => page.locator(id).evaluate((e) => e.getBoundingClientRect().top);
  const page = await open(t, committed);
  await page.fill("[name=queries]", "7");
  const linked = await open(t, committed, await page.evaluate(() => location.hash));
  const bar = await linked.locator("#choices").boundingBox();
  assert.ok(Math.abs((await top(linked, "#payoff")) - bar.height - 8) < 3);

  await linked.locator("#choose").evaluate((section) => section.scrollIntoView());
  await linked.waitForFunction(() => location.hash.includes("&at=choose"));
  assert.ok((await top(await open(t, committed, "#n=40&open=growth"), "#growth")) < 100);
  assert.equal(await (await open(t, committed)).evaluate(() => scrollY), 0);
});

test("the verdict's n is where the drawn lines cross, and its CSV has the link", async (t) => {
  const page = await open(t, usual, "#preset=short/default&megabits=2&queries=7");
  const [sent, short] = await page.locator("#payoff .panels .line").evaluateAll((lines) =>
    lines.map((line) =>
      line
        .getAttribute("d")
        .match(/[\d.]+/g)
        .map(Number),
    ),
  );
  // Both lines have points at n = 20, 1,000 and 100,000, and cross between the last two.
  const [before, after] = [3, 5].map((y) => sent[y] - short[y]);
  const crossing = 1000 * 100 ** (before / (before - after));
  const stated = Number(crossing.toPrecision(2)).toLocaleString("en-US");
  assert.match(
    await row(page, "payoff", "short"),
    new RegExp(`about n = ${stated}\\s+interpolated`),
  );
  assert.deepEqual([sent[0], sent[2], sent[4]], [short[0], short[2], short[4]]);

  const [head, line] = (await saved(page, page.locator("#payoff .save").last())).split("\r\n");
  assert.match(
    head,
    /,against,workload,threads,bandwidth \(Mbit\/s\),queries under one key,datasets$/,
  );
  assert.match(line, /,sent\/default,variance,1,2,7,a new one for each query$/);
});

test("an interval that is borrowed from other rows is marked and explained", async (t) => {
  const run = blank();
  measure(run, "once", "default", { ms: 10, sizes: [20] });
  for (const time of run.times) time.rounds_ns = [time.median_ns];
  measure(run, "often", "default", { ms: 20, sizes: [20] });
  const page = await open(t, report(run));
  assert.match(await text(page, "#costs"), /9.50–10.5 ms‡.*‡ This time has too few rounds/s);
  assert.match(await saved(page, page.locator("#costs .save")), /10500000,borrowed from other/);
  await toggle(page, "once/default");
  assert.doesNotMatch(await text(page, "#costs"), /‡/);
});

test("in print no column is cut off", async (t) => {
  // The width of A4 within the page's margins.
  const page = await open(t, committed, UNFOLDED, { width: 703, height: 1000 });
  await page.emulateMedia({ media: "print" });
  const edges = (tables) => tables.map((table) => table.getBoundingClientRect().right);
  assert.ok(Math.max(...(await page.locator("table").evaluateAll(edges))) <= 704);
});

test("the keyboard reaches the controls first, and the bar hides nothing focused", async (t) => {
  const page = await open(t, usual, "", { width: 1280, height: 500 });
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("Tab", "Tab", "ArrowDown");
  assert.match(await text(page, "#costs figcaption"), /n = 400/);
  await press("ArrowUp", "Tab", "Tab", "Enter", "Tab", "Tab", "Enter", "Escape");
  assert.equal((await rowNames(page, "costs")).length, 5);
  await press("Tab", "Tab", "Enter", "Enter");
  assert.equal((await rowNames(page, "costs"))[0], "weak/default insecure");

  await page.focus("#method summary");
  for (let stop = 0; stop < 25; stop++) {
    await press("Shift+Tab");
    const isClear = await page.evaluate(() => {
      const [bar, focused] = [document.getElementById("choices"), document.activeElement];
      const [{ bottom }, { top }] = [bar, focused].map((e) => e.getBoundingClientRect());
      return bar.contains(focused) || top >= bottom;
    });
    assert.ok(isClear, `stop ${stop}`);
  }
});

test("names stay text, and extreme numbers stay numbers", async (t) => {
  const page = await open(t, hostile, UNFOLDED);
  await toggle(page, "[sent]/*");
  await page.reload();
  assert.deepEqual(await rowNames(page, "costs"), [`${NAME}/${NAME} ${NAME}`]);
  assert.equal(await page.locator("evil").count(), 0);
  assert.doesNotMatch(await page.innerHTML("main"), /NaN|Infinity|undefined/);
  const table = await saved(page, page.locator("#costs .save"));
  assert.match(table, /\r\n"'=1\+1""'<\/script>/);
  for (const csv of [table, await saved(page, page.locator("#payoff .save").last())]) {
    assert.doesNotMatch(csv, /[,;\n]"? *[=@＝]/);
    assert.match(csv, /;'@x;' ＝y/);
  }
  assert.doesNotMatch(await saved(page, page.locator("#payoff .save").first()), /<evil|NaN/);
});
