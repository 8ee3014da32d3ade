// Numbers as hs-text prints them, for those that only the page computes.

export const count = (value) => Math.round(value).toLocaleString("en-US");

export const counted = (value, noun, plural = `${noun}s`) =>
  `${count(value)} ${value === 1 ? noun : plural}`;

const threeDigits = (value) => (value >= 99.95 ? count(value) : value.toPrecision(3));

const PREFIXES = { ns: ["ns", "µs", "ms", "s"], bytes: ["B", "kB", "MB", "GB", "TB"], P: ["P"] };

/** A value in "ns", "bytes" or "P", with three significant digits. */
export function quantity(value, unit) {
  const names = PREFIXES[unit];
  let step = 0;
  while (value / 1000 ** step >= 999.5 && step + 1 < names.length) step++;
  const number = names[step] === "B" ? count(value) : threeDigits(value / 1000 ** step);
  return `${number} ${names[step]}`;
}

/** Both ends of an estimate, with a unit that they share named once. */
export function range({ low, high, rough }, unit) {
  const [from, to] = [quantity(low, unit), quantity(high, unit)];
  const [number, name] = from.split(" ");
  return `${to.endsWith(` ${name}`) ? number : from}–${to}${rough ? "†" : ""}`;
}
