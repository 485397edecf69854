// Sending browser code to a page.
import { toHex } from "../core/bytes.ts";
import * as dom from "./browser/dom.ts";
import { NO_MATH } from "./html.ts";

/**
 * Something to show as `fallback` HTML, and a script that calls `start` with its mark and `data`. `helpers` are all the
 * other functions that it needs, besides those of browser/dom.ts.
 */
export function withScript<Data>(
  fallback: string,
  start: (mark: string, data: Data) => void,
  data: Data,
  helpers: readonly unknown[],
): string {
  const mark = toHex(crypto.getRandomValues(new Uint8Array(16)));
  const functions = [...new Set([...Object.values(dom), ...helpers, start])].join("\n");
  const code = functions.replace(/^\s+/gm, "").replace(/<(\/script|!--)/gi, "\\x3c$1");
  // As a string to parse, since in an object literal a key "__proto__" is no key.
  const json = JSON.stringify(data).replace(/[\\']/g, "\\$&").replaceAll("<", "\\u003c");
  const script = `<script>(function(){${code}\n${start.name}("${mark}",JSON.parse('${json}'))})()</script>`;
  return `<div data-classlab="${mark}" ${NO_MATH}>${fallback}</div>${script}`;
}
