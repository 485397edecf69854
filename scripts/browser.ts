import { spawnSync } from "node:child_process";
import { type BrowserContextOptions, chromium, type Page } from "playwright-core";

/** A page in the system's Chromium that can reach nothing but files and this machine. `blocked` lists other attempts. */
export async function withPage<T>(
  work: (page: Page, blocked: string[]) => Promise<T>,
  options: BrowserContextOptions = {},
): Promise<T> {
  const find = "command -v chromium || command -v chromium-browser || command -v google-chrome";
  const executablePath = String(spawnSync("sh", ["-c", find]).stdout).trim();
  if (!executablePath) throw new Error("These tests need Chromium on the PATH.");
  const args = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
  ];
  const browser = await chromium.launch({ executablePath, args });
  const blocked: string[] = [];
  try {
    const page = await browser.newPage({ viewport: { width: 1200, height: 1400 }, ...options });
    await page.route((url) => url.protocol.startsWith("http") && url.hostname !== "127.0.0.1", (route) => {
      blocked.push(route.request().url());
      return route.abort();
    });
    return await work(page, blocked);
  } finally {
    await browser.close();
  }
}
