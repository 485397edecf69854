// The parts that both debugging views are made of. They set no colour of their own but a tint, so any theme suits them.
import { formatNumber } from "../../core/text.ts";
import { type Attributes, element, followTheme, type PageElement } from "../../view/browser/dom.ts";

/** Empties the box of its static tables, and styles it. */
export function openView(box: PageElement, title: string): void {
  const css = `
    .classlab-debug { min-width: 0; white-space: normal; overflow-wrap: break-word }
    .classlab-debug > div { margin: 8px 0 }
    .classlab-debug .controls { display: flex; flex-wrap: wrap; gap: 8px 12px; align-items: end }
    .classlab-debug label { display: grid; gap: 2px; max-width: min(100%, 22em); font-size: 12px; min-width: 0 }
    .classlab-debug :is(select, input, button) { font: inherit; font-size: 13px; min-height: 28px; max-width: 100%; min-width: 0; box-sizing: border-box }
    .classlab-debug input[type=number] { width: 8em }
    .classlab-debug :focus-visible { outline: 2px solid #2b8fd6; outline-offset: 1px }
    .classlab-debug .scroll { overflow: auto; max-height: 640px }
    .classlab-debug table { border-collapse: collapse; table-layout: auto; margin: 0; font-size: 12px; font-variant-numeric: tabular-nums }
    .classlab-debug :is(th, td) { padding: 3px 8px; text-align: right; white-space: pre-line; border-bottom: 1px solid #8884; max-width: none }
    @media (max-width: 500px) { .classlab-debug :is(th, td) { padding: 3px 4px; font-size: 11px } }
    .classlab-debug th > div { white-space: pre-wrap; width: max-content; max-width: min(20em, 26vw); margin-left: auto }
    .classlab-debug :is(tbody th, thead th:first-child) > div { margin-left: 0; text-align: left }
    .classlab-debug tbody th { font-weight: normal }
    .classlab-debug caption { text-align: left; font-weight: bold; padding: 4px 0; caption-side: top; color: inherit }
    .classlab-debug tbody tr { background: none !important }
    .classlab-debug tbody tr.lit { background: #e69f0044 !important; font-weight: bold }
    .classlab-debug tbody tr.total { font-weight: bold }
    .classlab-debug .beside { display: flex; flex-wrap: wrap; gap: 8px 24px; align-items: start }
    .classlab-debug .beside > * { max-width: 100%; min-width: 0 }`;
  box.setAttribute("class", `${box.getAttribute("class")} classlab-debug`);
  // JupyterLab takes the arrow keys for itself, unless the very element in focus says otherwise.
  box.addEventListener(
    "focusin",
    () => box.querySelector(":focus")?.setAttribute("data-lm-suppress-shortcuts", "true"),
  );
  box.replaceChildren(element("style", {}, css), element("strong", {}, title));
  followTheme(box, (isDark) => box.style.colorScheme = isDark ? "dark" : "light");
}

export function sixDigits(value: number): string {
  return formatNumber(value, 6);
}

export function captioned(text: string, control: PageElement): PageElement {
  control.setAttribute("aria-label", text);
  return element("label", {}, element("span", {}, text), control);
}

export function button(text: string, act: () => void): PageElement {
  const made = element("button", { type: "button" }, text);
  made.addEventListener("click", act);
  return made;
}

export function choiceMenu(options: readonly string[], chosen: number, choose: (place: number) => void): PageElement {
  const made = element("select", {}, ...options.map((text, value) => element("option", { value }, text)));
  made.value = String(chosen);
  made.addEventListener("change", () => choose(Number(made.value)));
  return made;
}

export function inputBox(attributes: Attributes, change: (text: string) => void): PageElement {
  const made = element("input", attributes);
  made.addEventListener("input", () => change(made.value));
  return made;
}

/** The first cell names the row. */
export function tableRow(cells: readonly string[], style: string | false = false): PageElement {
  const [name, ...rest] = cells;
  const heading = element("th", { scope: "row" }, element("div", {}, name));
  return element("tr", { class: style }, heading, ...rest.map((text) => element("td", {}, text)));
}

/** A place for a table that is drawn again and again, and keeps its scrolling and its focus. */
export function tableFrame(
  name: string,
): { frame: PageElement; draw(header: readonly string[], rows: readonly PageElement[]): void } {
  const frame = element("div", { "class": "scroll", "tabindex": 0, "role": "region", "aria-label": name });
  const draw = (header: readonly string[], rows: readonly PageElement[]): void => {
    const head = element("tr", {}, ...header.map((text) => element("th", { scope: "col" }, element("div", {}, text))));
    frame.replaceChildren(
      element("table", {}, element("caption", {}, name), element("thead", {}, head), element("tbody", {}, ...rows)),
    );
  };
  return { frame, draw };
}

export function noteLines(notes: readonly string[]): PageElement[] {
  return notes.map((note) => element("div", {}, note));
}
