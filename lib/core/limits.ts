import { ContentError } from "./errors.ts";
import { grouped } from "./text.ts";

/** Each limit on input, under the name that its error gives. docs/data.md lists them. */
export const LIMITS = {
  "columns": 1_000_000,
  "labels per column": 1_000_000,
  "classes": 1_000,
  "encoded columns times classes": 250_000_000,
  "cells for the lasso": 250_000_000,
  "bytes per value": 16 * 2 ** 20,
  "bytes per line": 64 * 2 ** 20,
  "bytes held in memory after decompression": 4 * 2 ** 30,
  "bytes after decompression per compressed byte": 500,
  "bytes in a workbook after decompression": 1_000_000_000,
  "bytes per sheet after decompression": 300_000_000,
  "cells per sheet": 20_000_000,
  "bytes per JSON file": 500_000_000,
  "cells per JSON file": 100_000_000,
  "levels of JSON": 64,
  "derived columns": 1_000,
  "characters per expression": 2_000,
  "levels of an expression": 50,
  "parts of an expression": 2_000,
  "bytes from a pipe": 2 ** 30,
  "bytes from a File or Blob": 2_000_000_000,
  "bytes per model file": 256 * 2 ** 20,
} as const;

/** Throws if `amount` is past the named limit. */
export function checkLimit(name: keyof typeof LIMITS, amount: number, subject: string): void {
  if (amount > LIMITS[name]) throw new ContentError(overLimit(name, subject));
}

/** The message for input past a limit. */
export function overLimit(name: keyof typeof LIMITS, subject: string): string {
  return `${subject} is over the limit of ${grouped(LIMITS[name])} ${name}.`;
}
