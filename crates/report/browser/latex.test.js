// The LaTeX as an author uses it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { committedReport, hostileReport } from "./fixture.js";

const [committed, hostile] = [committedReport(), hostileReport()];

test("tex/report.tex compiles with pdflatex, within its margins and with names as text", () => {
  const compiled = (folder) => {
    const options = { cwd: join(folder, "tex"), encoding: "utf8" };
    execFileSync("pdflatex", ["-interaction=nonstopmode", "-halt-on-error", "report.tex"], options);
    return execFileSync("pdftotext", ["-raw", "report.pdf", "-"], options);
  };
  assert.match(compiled(committed), /When does a proof pay/);
  const log = readFileSync(join(committed, "tex/report.log"), "latin1");
  assert.equal(log.match(/Overfull.*/g), null);
  assert.ok(compiled(hostile).includes("</script><evil a=b>&amp;\\input{x}%$#_^~"));
});
