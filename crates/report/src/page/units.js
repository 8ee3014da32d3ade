// Numbers as hs-text prints them, for those that only the page computes.

export const count = (value) => Math.round(value).toLocaleString("en-US");

export const counted = (value, noun, plural = `${noun}s`) =>
  `${count(value)} ${value === 1 ? noun : plural}`;

const threeDigits = (value) => (value >= 99.95 ? count(value) : value.toPrecision(3));

const UNITS = ["ns", "µs", "ms", "s"];

/** Nanoseconds, with three significant digits. */
export function duration(ns) {
  let step = 0;
  while (ns / 1000 ** step >= 999.5 && step + 1 < UNITS.length) step++;
  return `${threeDigits(ns / 1000 ** step)} ${UNITS[step]}`;
}

/** Both ends of a duration, with a unit that they share named once, and any mark. */
export function range({ low, high, basis = "" }) {
  const [from, to] = [duration(low), duration(high)];
  const [number, unit] = from.split(" ");
  return `${to.endsWith(` ${unit}`) ? number : from}–${to}${basis}`;
}
