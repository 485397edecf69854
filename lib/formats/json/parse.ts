// JSON as programs write it: with integers of any length and, from Python, with NaN.

/** A string, a number, or one of the words that Python writes where JSON has none. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|-?(?:\d[\d.eE+-]*|Infinity)|NaN/g;

/** A token as JSON that loses nothing: an integer past 2^53 keeps its digits as a string. */
function exactToken(token: string): string {
  if (token === "NaN") return "null";
  if (token.endsWith("Infinity")) return token.replace("Infinity", "1e999");
  return /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token;
}

export function parseJson(text: string): unknown {
  return JSON.parse(/[:,[]\s*-?(\d{16}|NaN|Infinity)/.test(text) ? text.replace(TOKEN, exactToken) : text);
}
