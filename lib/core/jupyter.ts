/** What a notebook shows: the same thing in several media types. */
export type MimeBundle = Record<string, unknown>;

interface Kernel {
  broadcast(type: string, content: Record<string, unknown>): Promise<void>;
}

/** The Jupyter kernel that this code runs in, if any. */
export function currentKernel(): Kernel | undefined {
  try {
    return (globalThis as { Deno?: { jupyter?: Kernel } }).Deno?.jupyter;
  } catch {
    return undefined; // Outside the kernel, Deno throws on reading `Deno.jupyter`.
  }
}

/** One output of the running cell, which each call replaces. Outside a kernel it shows nothing. */
export function liveOutput(): (data: MimeBundle) => Promise<void> {
  const kernel = currentKernel();
  let transient: { display_id: string } | undefined;
  return async (data) => {
    const type = transient ? "update_display_data" : "display_data";
    transient ??= { display_id: crypto.randomUUID() };
    await kernel?.broadcast(type, { data, metadata: {}, transient });
  };
}

/** The part of Deno's kernel that shows a cell's value. It is called at the end of each cell that did not throw. */
interface KernelInternals {
  broadcastResult?(...args: unknown[]): Promise<void>;
}

/** A cell that throws gives no sign of its end, so what it has shown is forgotten after this long. */
const FORGET_AFTER_MS = 3000;

let shownInCell: Set<string> | undefined;

/** A set that is emptied at the end of each cell. Deno has no public event for that, but the kernel's version is pinned. */
function emptiedAfterEachCell(): Set<string> {
  const shown = new Set<string>();
  const deno = Reflect.get(globalThis, "Deno");
  const internals: KernelInternals = Reflect.get(deno, Reflect.get(deno, "internal")).jupyter ?? {};
  const { broadcastResult } = internals;
  internals.broadcastResult = (...args) => broadcastResult!(...args).finally(() => shown.clear());
  return shown;
}

/** Whether the running cell has shown this text already. Outside a kernel, never. */
export function isShownInCell(text: string): boolean {
  return shownInCell?.has(text) ?? false;
}

export function noteShownInCell(text: string): void {
  if (!currentKernel()) return;
  const shown = shownInCell ??= emptiedAfterEachCell();
  shown.add(text);
  setTimeout(() => shown.delete(text), FORGET_AFTER_MS);
}
