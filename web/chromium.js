// The browser and the built page, for the tests and the benchmark.

import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

export const PAGE = new URL("dist/verify.html", import.meta.url);

export function launch(args = []) {
  const installed = () => execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" });
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? installed().trim(), args });
}
