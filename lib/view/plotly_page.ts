// Puts plotly figures into HTML that works offline, and that still shows a picture where scripts do not run.
import { utf8Bytes } from "../core/bytes.ts";
import { host } from "../core/host.ts";
import * as arranging from "./browser/arrange.ts";
import type { PlotlySpec } from "./browser/arrange.ts";
import * as showing from "./browser/figure.ts";
import * as wrapping from "./browser/wrapping.ts";
import { escapeHtml } from "./html.ts";
import { withScript } from "./script.ts";

/** plotly.js itself, for a page to hold once. `define` is hidden so that a page's require.js does not capture it. */
export async function plotlyScript(): Promise<string> {
  const source = (await host.plotlySource()).replace(/<(\/script|!--)/gi, "\\x3c$1");
  return `<script data-plotly-library>window.Plotly||(function(define,module,exports){${source}\n})()</script>`;
}

/** An SVG as an image element, the one form that Jupyter's sanitiser keeps. It is dark where its page is. */
export function pictureHtml(svg: string, alt: string): string {
  const style = `<style>@media (prefers-color-scheme: dark) { svg { filter: ${showing.darkFilter()} } }</style>`;
  const styled = svg.replace("</desc>", `</desc>${style}`);
  const source = `data:image/svg+xml;base64,${host.toBase64(utf8Bytes(styled))}`;
  return `<img src="${source}" alt="${escapeHtml(alt)}" style="max-width:100%">`;
}

/** The picture, and the script that makes it interactive. */
export function figureHtml(svg: string, alt: string, spec: PlotlySpec, isFixed: boolean): string {
  const helpers = [arranging, showing, wrapping].flatMap((module) => Object.values(module));
  return withScript(pictureHtml(svg, alt), showing.showFigure, { spec, isFixed }, helpers);
}
