// A text as a shape and its digits: "9:05:30" has the shape "9:99:99", the digits 9, and 530 after the colon.
// assembly/shapes.ts takes cells apart in the same way, so that a column is parsed once for each shape.

/** After a colon, a run of digits is cut to this length, which drops nanoseconds. */
export const FRACTION_DIGITS = 6;

const COLON = 58;
const ZERO = 48;

/** The text with a 9 for every digit. */
export function shapeOf(text: string): string {
  return text.replace(/\d/g, "9");
}

/** The digits before the first colon as one number, and those after it as another. */
export function digitsOf(text: string): [digits: number, afterColon: number] {
  let digits = 0;
  let afterColon = 0;
  let isPastColon = false;
  let run = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const digit = code - ZERO;
    isPastColon ||= code === COLON;
    run = digit >= 0 && digit <= 9 ? run + 1 : 0;
    if (run === 0) continue;
    if (!isPastColon) digits = 10 * digits + digit;
    else if (run <= FRACTION_DIGITS) afterColon = 10 * afterColon + digit;
  }
  return [digits, afterColon];
}

function fill(shape: string, digits: number): string {
  const places = shape.replace(/\D/g, "").length;
  const written = String(digits).padStart(places, "0");
  let next = 0;
  return shape.replace(/\d/g, () => written[next++]);
}

/** The text that has the shape of `example` and these digits. */
export function withDigits(example: string, digits: number, afterColon: number): string {
  const colon = example.indexOf(":");
  if (colon < 0) return fill(example, digits);
  const rest = example.slice(colon).replace(/\d+/g, (run) => run.slice(0, FRACTION_DIGITS));
  return fill(example.slice(0, colon), digits) + fill(rest, afterColon);
}
