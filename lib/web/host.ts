// A web page as the library's host. It has no paths and no workers, and a file that is saved becomes a download.
import { UTCDateMini } from "@date-fns/utc/date/mini";
import { sha256 } from "@noble/hashes/sha2";
import { parse } from "date-fns/parse";
import * as jsep from "jsep";
import { binaryString, toHex, utf8Bytes } from "../core/bytes.ts";
import { ArgumentError, ClasslabError, ContentError } from "../core/errors.ts";
import type { Host, PackageName, Write } from "../core/host.ts";

interface Link {
  href: string;
  download: string;
  click(): void;
}

/** The browser needs the address only until the download has begun. */
const DOWNLOAD_MS = 60_000;

function refusePath(): never {
  throw new ArgumentError("A page cannot open a path. Give a File, a Blob or bytes, as in await response.blob().");
}

function baseName(path: string): string {
  return path.split("/").at(-1)!;
}

function download(path: string, texts: string[]): void {
  const { document } = globalThis as { document?: { createElement(tag: "a"): Link } };
  if (!document) throw new ClasslabError("Only a page can start a download, and this code runs outside one.");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(texts, { type: "application/octet-stream" }));
  link.download = baseName(path);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_MS);
}

async function replaceFiles<T>(produce: (write: Write) => Promise<T>): Promise<T> {
  const files = new Map<string, string[]>();
  const result = await produce((path, text) => {
    if (!files.has(path)) files.set(path, []);
    files.get(path)!.push(text);
    return Promise.resolve();
  });
  for (const [path, texts] of files) download(path, texts);
  return result;
}

function requirePackage(name: PackageName): unknown {
  if (name === "date-fns/parse") return { parse };
  if (name === "@date-fns/utc/date/mini") return { UTCDateMini };
  if (name === "jsep") return jsep;
  throw new ClasslabError("polars does not run in a page. A Dataset and a Table give their rows with row(i).");
}

async function* gunzip(chunks: Iterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const compressed = new Blob([...chunks] as BlobPart[]).stream();
  const reader = compressed.pipeThrough(new DecompressionStream("gzip")).getReader();
  const read = (): Promise<ReadableStreamReadResult<Uint8Array>> =>
    reader.read().catch(({ message }) => {
      throw new ContentError(`this is not one whole gzip file (${message}).`);
    });
  for (let next = await read(); !next.done; next = await read()) yield next.value;
}

function isUtf8(bytes: Uint8Array): boolean {
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}

export const WEB_HOST: Host = {
  files: { pathOf: refusePath, status: refusePath, open: refusePath, walk: refusePath, baseName },
  replaceFiles,
  showProgress: () => {},
  requirePackage,
  plotlySource: async () =>
    (await import("plotly.js-cartesian-dist-min/plotly-cartesian.min.js", { with: { type: "text" } })).default,
  gunzip,
  isUtf8,
  toBase64: (bytes) => btoa(binaryString(bytes)),
  sha256: (text) => toHex(sha256(utf8Bytes(text))),
};
