import { quote } from "./text.ts";

/**
 * Something is wrong with the data or the call. The message alone says what, where and what to do.
 *
 * @example
 * ```ts
 * import { ClasslabError, NaiveBayes } from "classlab";
 *
 * try {
 *   new NaiveBayes().predict({ Outlook: "Sunny" });
 * } catch (error) {
 *   if (!(error instanceof ClasslabError)) throw error;
 *   console.log(error.message); // ... has not been trained ...
 * }
 * ```
 */
export class ClasslabError extends Error {
  /** The kind of error. */
  override name = "ClasslabError";
  /**
   * If the data can be read in several ways: the arguments that a command needs to read it in the first.
   * @internal
   */
  declare settlingFlags?: readonly string[];
}

/** A wrong call, as opposed to bad data: the command line answers it with the usage. */
export class ArgumentError extends ClasslabError {
  override name = "ArgumentError";
}

/** The table is too wide for this model, though others may take it. */
export class TooWideError extends ClasslabError {}

export function infiniteValue(column: string): ClasslabError {
  return new ClasslabError(
    `Column ${quote(column)} has an infinite value. If it means missing, read the table with ` +
      `{ missing: ["inf", "-inf"] } or --missing inf,-inf.`,
  );
}

export function outOfMemory(cause: unknown): ClasslabError {
  return new ClasslabError(
    "There is not enough memory for this job. Use fewer rows or columns, read the file as a stream, or raise any limit " +
      "on memory that the program runs under.",
    { cause },
  );
}

/** A runtime tells of an array that it has no room for only by these words. Any other error is returned as it is. */
export function explainedIfMemory(error: unknown): unknown {
  return error instanceof RangeError && /allocation failed/i.test(error.message) ? outOfMemory(error) : error;
}

/** A file cannot be read or written. */
export class FileError extends ClasslabError {
  /** The kind of error. */
  override name = "FileError";
  /** The path, as it was given. */
  readonly file: string;
  /** The physical line, from 1, where there is one. */
  readonly line: number | undefined;

  /** Puts the file and line in front of `problem`. */
  constructor(file: string, problem: string, line?: number) {
    super(`${quote(file, 300).slice(1, -1)}${line === undefined ? "" : `, line ${line}`}: ${problem}`);
    this.file = file;
    this.line = line;
  }
}

/** A fault found by code that does not know the file or line; the reader above it turns it into a FileError. */
export class ContentError extends ClasslabError {}
