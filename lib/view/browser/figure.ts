// Swapping a figure's picture for plotly, and keeping that to its container's width and the page's theme.
import { arrange, type PlotlySpec } from "./arrange.ts";
import { element, followTheme, page, whenShown } from "./dom.ts";

/** Light and dark change places, and hues stay. */
export function darkFilter(): string {
  return "invert(0.93) hue-rotate(180deg)";
}

/** If the output that held plotly.js is gone, as in a reopened notebook, `classlab jupyter` offers the same file. */
export function askServerForPlotly(): void {
  const { document, Plotly } = page();
  const config = document.querySelector("#jupyter-config-data");
  if (Plotly || !config || document.querySelector("#classlab-plotly")) return;
  const src = `${JSON.parse(config.textContent).baseUrl}static/plotly-cartesian.min.js`;
  document.head.append(element("script", { id: "classlab-plotly", src }));
}

/** With `isFixed`, the user has set sizes of their own, and the figure scrolls instead. */
export function showFigure(mark: string, { spec, isFixed }: { spec: PlotlySpec; isFixed: boolean }): void {
  setTimeout(askServerForPlotly, 100);
  whenShown(mark, () => page().Plotly !== undefined, (box) => {
    const picture = box.querySelector("img")!;
    const plot = element("div", {
      "role": "figure",
      "aria-label": picture.getAttribute("alt")!,
      "style": "width:fit-content",
    });
    box.style.overflowX = "auto";
    box.append(plot);
    // Otherwise a swipe would zoom the figure, and not scroll the page.
    if (page().navigator.maxTouchPoints > 0) spec.layout.dragmode ??= false;
    let drawnFor = 0;
    const draw = (): void => {
      const room = box.clientWidth;
      if (room === 0 || room === drawnFor || (isFixed && drawnFor > 0)) return;
      drawnFor = room;
      if (!isFixed) arrange(spec, room);
      page().Plotly!.react(plot, spec).then(() => picture.remove(), () => plot.remove());
    };
    new (page().ResizeObserver)(draw).observe(box);
    followTheme(box, (isDark) => plot.style.filter = isDark ? darkFilter() : "");
  });
}
