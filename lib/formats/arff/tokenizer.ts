import { ContentError } from "../../core/errors.ts";
import { checkLimit, LIMITS } from "../../core/limits.ts";
import { quote } from "../../core/text.ts";
import { ENCODING_ADVICE } from "../bytes.ts";

/** A value is a word or is quoted. "end" is the end of the line or the start of its comment. */
export type Token = "word" | "quoted" | "{" | "}" | "end";

export const LF = 10;
export const CR = 13;
const PERCENT = 37;
const COMMA = 44;
const QUESTION = 63;
const BACKSLASH = 92;
const OPEN = 123;
const CLOSE = 125;
const ESCAPES = new Map(Object.entries({ n: "\n", r: "\r", t: "\t", b: "\b", f: "\f", a: "\x07", v: "\v" }));

const IN_WORD = new Uint8Array(256).fill(1, 33);
for (const character of `,%{}'"`) IN_WORD[character.charCodeAt(0)] = 0;

const isQuote = (byte: number): boolean => byte === 34 || byte === 39;
const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

function unescaped(text: string): string {
  return text.replace(/\\(?:([0-3][0-7]{2}|[0-7]{1,2})|u([\da-fA-F]{4})|([^]))/g, (_, octal, hex, other) => {
    if (other !== undefined) return ESCAPES.get(other) ?? other;
    return String.fromCharCode(octal ? parseInt(octal, 8) : parseInt(hex, 16));
  });
}

/** Splits the lines of the header and of the data into tokens. Every line in `bytes` must have its line end. */
export class Tokenizer {
  bytes: Uint8Array = new Uint8Array(0);
  token: Token = "end";
  /** The token's bytes, with its quotes. */
  start = 0;
  end = 0;
  /** How many commas stood before the token. Otherwise a comma is a blank. */
  commas = 0;

  next(): Token {
    const { bytes } = this;
    let at = this.end;
    let byte = bytes[at];
    for (this.commas = 0; byte === COMMA || (byte <= 32 && byte !== LF && byte !== CR); byte = bytes[++at]) {
      if (byte === COMMA) this.commas++;
    }
    this.start = this.end = at;
    if (byte === LF || byte === CR || byte === PERCENT) return this.token = "end";
    if (byte === OPEN || byte === CLOSE) {
      this.end++;
      return this.token = byte === OPEN ? "{" : "}";
    }
    if (isQuote(byte)) at = this.#pastQuote(at);
    else while (IN_WORD[bytes[at]]) at++;
    this.end = at;
    if (IN_WORD[bytes[at]] || isQuote(bytes[at])) {
      throw new ContentError(
        `there is a quote inside the value at ${this.#restOfLine()}. Quote the whole value, and put a backslash ` +
          `before a quote within it, as in 'it\\'s'.`,
      );
    }
    if (at - this.start > LIMITS["bytes per value"]) checkLimit("bytes per value", at - this.start, "a value");
    return this.token = isQuote(byte) ? "quoted" : "word";
  }

  #pastQuote(from: number): number {
    const { bytes } = this;
    for (let at = from + 1, escaped = false; bytes[at] !== LF && bytes[at] !== CR; at++) {
      if (bytes[at] === bytes[from] && !escaped) return at + 1;
      escaped = !escaped && bytes[at] === BACKSLASH;
    }
    throw new ContentError(
      `the quote at ${this.#restOfLine()} is not closed on its line. Close it, and write a line break as \\n.`,
    );
  }

  #restOfLine(): string {
    return quote(new TextDecoder().decode(this.bytes.subarray(this.start, this.start + 99)).split(/[\r\n]/)[0], 40);
  }

  get isValue(): boolean {
    return this.token === "word" || this.token === "quoted";
  }

  /** Only a bare ? is missing. */
  get isMissing(): boolean {
    return this.end === this.start + 1 && this.bytes[this.start] === QUESTION;
  }

  /** The token without its quotes and escapes. */
  text(): string {
    const margin = this.token === "quoted" ? 1 : 0;
    let text: string;
    try {
      text = utf8.decode(this.bytes.subarray(this.start + margin, this.end - margin));
    } catch {
      throw new ContentError(`the text at ${this.#restOfLine()} is not valid UTF-8. ${ENCODING_ADVICE}`);
    }
    return margin && text.includes("\\") ? unescaped(text) : text;
  }

  /** The token as a message names it. */
  describe(): string {
    return this.token === "end" ? "the end of the line" : quote(this.text());
  }

  /** Moves past any comment and the line end. */
  finishLine(): void {
    const { bytes } = this;
    let at = this.end;
    while (bytes[at] !== LF && bytes[at] !== CR) at++;
    this.end = at + (bytes[at] === CR && bytes[at + 1] === LF ? 2 : 1);
  }
}

/** Whether text is one word to the tokenizer, and not the mark for missing. */
export function needsNoQuotes(text: string): boolean {
  return text !== "?" && /^[^\0- ,%{}'"]+$/.test(text);
}
