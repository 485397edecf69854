// Puts plotly figures into HTML that works offline, and that still shows a picture where scripts do not run.
import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import { packageFile } from "../core/packages.ts";
import { escapeHtml, NO_MATH } from "./html.ts";
import type { PlotlySpec } from "./plotly.ts";

/** plotly.js itself, for a page to hold once. `define` is hidden so that a page's require.js does not capture it. */
export function plotlyScript(): string {
  const source = readFileSync(packageFile("plotly.js-cartesian-dist-min"), "utf8").replace(
    /<(\/script|!--)/gi,
    "\\x3c$1",
  );
  return `<script data-plotly-library>window.Plotly||(function(define,module,exports){${source}\n})()</script>`;
}

/**
 * Swaps the picture for plotly once the page has it. If the output that held the library is gone (a reopened or
 * committed notebook), it asks the Jupyter server, where `classlab jupyter` offers the same file.
 */
const SWAP = `function(id,spec){var tries=0;(function draw(){
var config=document.getElementById("jupyter-config-data");
if(!window.Plotly&&config&&tries==1&&!document.getElementById("classlab-plotly")){
var tag=document.createElement("script");tag.id="classlab-plotly";
tag.src=JSON.parse(config.textContent).baseUrl+"static/plotly-cartesian.min.js";document.head.append(tag)}
var box=document.querySelector('[data-figure="'+id+'"]');
if(!window.Plotly||!box)return tries++<600&&setTimeout(draw,100);
box.removeAttribute("data-figure");var picture=box.querySelector("img"),plot=document.createElement("div");
plot.setAttribute("role","figure");plot.setAttribute("aria-label",picture.alt);box.append(plot);
Plotly.newPlot(plot,spec).then(function(){picture.remove()},function(){plot.remove()})})()}`.replaceAll("\n", "");

/** An SVG as an image element, the one form that Jupyter's sanitiser keeps. */
export function pictureHtml(svg: string, alt: string): string {
  const source = `data:image/svg+xml;base64,${Buffer.from(svg).toString("base64")}`;
  return `<img src="${source}" alt="${escapeHtml(alt)}" style="max-width:100%">`;
}

/** The picture, and the script that makes it interactive. */
export function figureHtml(svg: string, alt: string, spec: PlotlySpec): string {
  const id = crypto.randomUUID();
  const json = JSON.stringify(spec).replaceAll("<", "\\u003c");
  return `<div data-figure="${id}" ${NO_MATH} style="overflow-x:auto">${pictureHtml(svg, alt)}</div>` +
    `<script>(${SWAP})("${id}",${json})</script>`;
}
