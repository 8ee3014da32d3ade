// Text that came from a file, and numbers in words.

import { element } from "./dom.js";

/** As `hs_text::is_unsafe`: control characters, and the invisible ones that reorder or break a line. */
const UNSAFE = /[\p{Cc}\p{Bidi_Control}\u200b\u2028\u2029\ufeff\ufffe\uffff]/gu;

/** The text with those spelled out, and cut after `most` characters. */
export function safe(text: string, most = Number.POSITIVE_INFINITY): string {
  const start = text.length > most ? `${text.slice(0, most)}…` : text;
  return start.replace(UNSAFE, (mark) => `\\u{${mark.charCodeAt(0).toString(16)}}`);
}

/** Someone else's words, in a box within a line. */
export function quoted(text: string, most?: number): HTMLElement {
  return element("bdi", "theirs", safe(text, most));
}

/** Someone else's words, in a box of their own. */
export function quotedBlock(text: string): HTMLElement {
  return element("div", "theirs block", safe(text));
}

export function digits(count: number): string {
  return count.toLocaleString("en");
}

/** "1 row", "2 rows". */
export function counted(count: number, noun: string): string {
  return `${digits(count)} ${noun}${count === 1 ? "" : "s"}`;
}
