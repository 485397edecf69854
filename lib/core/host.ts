// All that the library needs of the platform that it runs on. An entry point hands it in: lib/node/host.ts for Deno and
// Node, and lib/web/host.ts for a page.
import type { Workers } from "./workers.ts";

export interface FileStatus {
  readonly size: number;
  readonly isFolder: boolean;
  /** A pipe gives its bytes only once. */
  readonly isPipe: boolean;
}

export interface OpenFile {
  /** Fills as much of `bytes` as it can, from `position` or from where the last read ended. Returns how much. */
  read(bytes: Uint8Array, position: number | null): number;
  close(): void;
}

/** Files by their paths. */
export interface FileSystem {
  pathOf(fileUrl: URL): string;
  status(path: string): FileStatus;
  open(path: string): OpenFile;
  /** Everything in a folder, at any depth: its path, and the names that lead to it from the folder. */
  walk(folder: string): { path: string; names: string[] }[];
  baseName(path: string): string;
}

/** Adds text to a file's new content. */
export type Write = (path: string, text: string) => Promise<void>;

/** Those that synchronous code needs, and so cannot wait for with `import()`. */
export type PackageName = "nodejs-polars" | "date-fns/parse" | "@date-fns/utc/date/mini" | "jsep";

export interface Host {
  readonly files: FileSystem;
  /** Replaces all the files that `produce` writes to, or none. */
  replaceFiles<T>(produce: (write: Write) => Promise<T>): Promise<T>;
  /** Without workers, the caller's thread does all the work. */
  readonly workers?: Workers;
  /** Replaces the line that tells how a long job is going. An empty one erases it. */
  showProgress(line: string): void;
  requirePackage(name: PackageName): unknown;
  /** The text of plotly.js, for a page to hold. */
  plotlySource(): Promise<string>;
  /** Throws a ContentError if the chunks are no whole gzip file. */
  gunzip(chunks: Iterable<Uint8Array>): AsyncIterable<Uint8Array>;
  isUtf8(bytes: Uint8Array): boolean;
  toBase64(bytes: Uint8Array): string;
  /** In hexadecimal digits. */
  sha256(text: string): string;
}

export let host: Host;

export function setHost(platform: Host): void {
  host = platform;
}
