import { closeSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { basename, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { FileStatus, FileSystem, OpenFile } from "../core/host.ts";

export const FILE_SYSTEM: FileSystem = {
  pathOf: (url) => fileURLToPath(url),

  status(path): FileStatus {
    const status = statSync(path);
    return { size: status.size, isFolder: status.isDirectory(), isPipe: status.isFIFO() };
  },

  open(path): OpenFile {
    const file = openSync(path, "r");
    return {
      read: (bytes, position) => readSync(file, bytes, 0, bytes.length, position),
      close: () => closeSync(file),
    };
  },

  walk(folder): { path: string; names: string[] }[] {
    const inside = readdirSync(folder, { recursive: true, encoding: "utf8" });
    return inside.map((path) => ({ path: join(folder, path), names: path.split(sep) }));
  },

  baseName: (path) => basename(path),
};
