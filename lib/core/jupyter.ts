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
