const DIGITS = 64;

/**
 * The fingerprints in a text, as people copy them: in any letter case, and with spaces, commas,
 * colons, hyphens or invisible marks anywhere. Throws a `SyntaxError` that says what is wrong.
 */
export function fingerprints(text: string): string[] {
  const digits = text.replace(/[\s\p{Cf},:-]/gu, "").toLowerCase();
  if (/[^0-9a-f]/.test(digits)) {
    throw new SyntaxError("A fingerprint has only the digits 0 to 9 and the letters a to f.");
  }
  if (digits.length % DIGITS !== 0) {
    throw new SyntaxError(`A fingerprint has ${DIGITS} characters, and this has ${digits.length}.`);
  }
  return digits.match(new RegExp(`.{${DIGITS}}`, "g")) ?? [];
}
