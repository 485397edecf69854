import { ArgumentError } from "../core/errors.ts";
import { pathArgument, replaceFile } from "../core/files.ts";
import type { MimeBundle } from "../core/jupyter.ts";
import { printable, quote } from "../core/text.ts";
import type { PlotlyObject, PlotlySpec } from "./browser/arrange.ts";
import type { Chart } from "./chart.ts";
import { showAs } from "./displayable.ts";
import { toHtml, toPage } from "./html.ts";
import { toPlotly } from "./plotly.ts";
import { figureHtml, plotlyScript } from "./plotly_page.ts";
import { toSvg } from "./svg.ts";

/**
 * A chart that shows itself in a cell: interactive where scripts run, a picture everywhere else.
 *
 * @example
 * ```ts
 * import { evaluate, NaiveBayes, plot, readArff } from "classlab";
 *
 * const tennis = await readArff("input/tennis_train.arff");
 * const figure = plot.confusion(evaluate(new NaiveBayes().train(tennis), tennis));
 * figure.plotly.layout.title.text = "My title";
 * await figure.save("output/confusion.html");
 * ```
 */
export class Figure {
  /** The description that both forms are drawn from. */
  readonly chart: Chart;
  #plotly: PlotlySpec | undefined;

  /** The functions of `plot` make figures. */
  constructor(chart: Chart) {
    this.chart = chart;
  }

  /** The plotly spec. Changes to it apply to the interactive figure; the picture is drawn from `chart`. */
  get plotly(): PlotlySpec {
    return this.#plotly ??= toPlotly(this.chart);
  }

  /** The static picture. */
  toSVG(): Promise<string> {
    return toSvg(this.chart);
  }

  /** A whole page with the interactive figure, which needs no network. */
  async toHTML(): Promise<string> {
    return toPage(this.chart.title, await plotlyScript() + await embedded(this));
  }

  /** Writes a `.html` or `.svg` file. */
  async save(path: string | URL): Promise<void> {
    const file = pathArgument("save", path);
    const isSvg = /\.svg$/i.test(file);
    if (!isSvg && !/\.html?$/i.test(file)) {
      throw new ArgumentError(`save: the name must end in .html or .svg, and ${quote(file)} does not.`);
    }
    const text = await (isSvg ? this.toSVG() : this.toHTML());
    await replaceFile(file, text);
  }

  /** The title and the alt text. */
  toString(): string {
    return `[Figure] ${printable(this.chart.title)}. ${printable(this.chart.alt)}`;
  }
}

/** Whether the user has changed what laying the figure out again would undo. */
function hasOwnLayout({ chart, plotly: { layout, data } }: Figure): boolean {
  const sizes = (spec: PlotlyObject): string =>
    JSON.stringify([
      spec.width,
      spec.height,
      spec.margin,
      spec.legend,
      spec.meta,
      spec.title?.font,
      spec.sliders?.length,
    ]);
  const usual = toPlotly(chart);
  const axes = Object.keys(usual.layout).filter((name) => /^[xy]axis/.test(name));
  const hasTitles = axes.every((name) => typeof layout[name]?.title?.text === "string");
  return !hasTitles || sizes(layout) !== sizes(usual.layout) ||
    data.some(({ showlegend, name }) => showlegend && !name);
}

/** The figure and, folded away under it, any table of its numbers. */
function htmlOf(figure: Figure, svg: string): string {
  const { alt, table } = figure.chart;
  const behind = table ? `<details><summary>As a table</summary>${toHtml([{ grid: table }])}</details>` : "";
  return figureHtml(svg, alt, figure.plotly, hasOwnLayout(figure)) + behind;
}

/** A figure as part of a page that holds plotly.js. */
export async function embedded(figure: Figure): Promise<string> {
  return htmlOf(figure, await figure.toSVG());
}

let librarySent = false;

/** A figure as a notebook output, in every form that some front end needs. The kernel's first one carries plotly.js. */
export async function figureBundle(figure: Figure): Promise<MimeBundle> {
  const svg = await figure.toSVG();
  const isFirst = !librarySent;
  librarySent = true;
  const library = isFirst ? await plotlyScript() : "";
  return {
    "application/vnd.plotly.v1+json": figure.plotly,
    "text/html": library + htmlOf(figure, svg),
    "image/svg+xml": svg,
    "text/plain": String(figure),
  };
}

showAs(Figure.prototype, figureBundle);
