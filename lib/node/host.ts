// Deno and Node as the library's host. Only this folder imports from `node:`.
import { Buffer, isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import process from "node:process";
import { ContentError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { shorten } from "../core/text.ts";
import { FILE_SYSTEM } from "./file_system.ts";
import { builtIn, packageFile, requirePackage } from "./packages.ts";
import { replaceFiles } from "./replace.ts";
import { resetWorkDone, threadLimit } from "./workers/pool.ts";
import { WorkerScheduler } from "./workers/scheduler.ts";

const ERASE_LINE = "\r\x1b[K";
const GUNZIP_CHUNK_BYTES = 2 ** 19;

function showProgress(line: string): void {
  const { stderr } = process;
  if (stderr.isTTY) stderr.write(`${ERASE_LINE}${shorten(line, (stderr.columns || 80) - 1)}\r`);
}

async function* gunzip(chunks: Iterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const { Readable } = await import("node:stream");
  const { createGunzip } = await import("node:zlib");
  const input = Readable.from(chunks, { highWaterMark: 1 });
  const output = createGunzip({ chunkSize: GUNZIP_CHUNK_BYTES });
  input.on("error", (error) => output.destroy(error));
  try {
    yield* input.pipe(output);
  } catch (error) {
    const { code = "", message } = error as { code?: string; message: string };
    throw code.startsWith("Z_") ? new ContentError(`this is not a whole gzip file (${message}).`) : error;
  } finally {
    input.destroy();
  }
}

export const NODE_HOST: Host = {
  files: FILE_SYSTEM,
  replaceFiles,
  workers: { threadLimit, resetWorkDone, schedulerFor: (job, reporter) => new WorkerScheduler(job, reporter) },
  showProgress,
  requirePackage,
  plotlySource: () => Promise.resolve(readFileSync(packageFile("plotly.js-cartesian-dist-min"), "utf8")),
  gunzip,
  isUtf8,
  toBase64: (bytes) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength).toString("base64"),
  sha256: (text) => builtIn("node:crypto").createHash("sha256").update(text).digest("hex"),
};
