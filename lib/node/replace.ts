// Replacing files whole or not at all. Each is written as a draft beside it, which takes its name at the very end.
import fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";
import { FileError } from "../core/errors.ts";
import { aboutFile } from "../core/files.ts";
import type { Write } from "../core/host.ts";
import { beforeEnding } from "./signals.ts";

const PERMISSION_BITS = 0o7777;

const append = promisify(fs.writeFile);

/** A file's next content. */
class Draft {
  readonly #target: string;
  readonly #temporary: string;
  readonly #descriptor: number;
  #isOpen = true;

  constructor(path: string) {
    const earlier = fs.existsSync(path) ? fs.statSync(path) : undefined;
    if (earlier && !earlier.isFile()) throw new FileError(path, "this is a folder or a device, not a file.");
    this.#target = earlier ? fs.realpathSync(path) : path; // Write through a link, not over it.
    const folder = dirname(this.#target);
    fs.mkdirSync(folder, { recursive: true });
    this.#temporary = join(folder, `.${basename(this.#target).slice(0, 60)}.${crypto.randomUUID()}.tmp`);
    this.#descriptor = fs.openSync(this.#temporary, "wx", earlier?.mode);
    // The umask has taken bits from the mode that it was opened with.
    if (earlier) fs.chmodSync(this.#temporary, earlier.mode & PERMISSION_BITS);
  }

  write(text: string): Promise<void> {
    return append(this.#descriptor, text);
  }

  finish(): void {
    fs.fsyncSync(this.#descriptor);
    this.#close();
  }

  takeName(): void {
    fs.renameSync(this.#temporary, this.#target);
  }

  discard(): void {
    this.#close();
    fs.rmSync(this.#temporary, { force: true });
  }

  #close(): void {
    if (this.#isOpen) fs.closeSync(this.#descriptor);
    this.#isOpen = false;
  }
}

/**
 * Replaces all the files that `produce` writes to, or none. From its first write on, Ctrl-C is heard only while it
 * waits, so it should do its long sums before that.
 */
export async function replaceFiles<T>(produce: (write: Write) => Promise<T>): Promise<T> {
  const drafts = new Map<string, Draft>();
  const discardAll = (): void => drafts.forEach((draft) => draft.discard());
  let stopListening: (() => void) | undefined;
  const write: Write = (path, text) =>
    aboutFile(path, () => {
      stopListening ??= beforeEnding(discardAll);
      if (!drafts.has(path)) drafts.set(path, new Draft(path));
      return drafts.get(path)!.write(text);
    });
  try {
    const result = await produce(write);
    for (const [path, draft] of drafts) await aboutFile(path, () => draft.finish());
    for (const [path, draft] of drafts) await aboutFile(path, () => draft.takeName());
    return result;
  } catch (error) {
    discardAll();
    throw error;
  } finally {
    stopListening?.();
  }
}
