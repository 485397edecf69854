// Code in a folder named browser/ runs in a page. It gets there as the text of its functions, so it may use only its
// arguments, the page's globals, and other functions that are sent with it: no constants or classes of its module.
//
// The types here are as much of the DOM as that code uses. The whole of it would clash with a user's own globals.

export interface PageElement {
  value: string;
  disabled: boolean;
  textContent: string;
  id: string;
  src: string;
  readonly clientWidth: number;
  readonly isConnected: boolean;
  readonly style: Record<string, string>;
  append(...children: Child[]): void;
  replaceChildren(...children: Child[]): void;
  remove(): void;
  focus(): void;
  setAttribute(name: string, value: string): void;
  getAttribute(name: string): string | null;
  removeAttribute(name: string): void;
  querySelector(selector: string): PageElement | null;
  addEventListener(type: string, listener: () => void): void;
}

/** A string becomes text, never markup. */
export type Child = PageElement | string;

interface Observer {
  observe(target: PageElement, options?: object): void;
}

export interface Page {
  readonly document: PageElement & {
    readonly head: PageElement;
    readonly body: PageElement;
    createElement(tag: string): PageElement;
    createElementNS(namespace: string, tag: string): PageElement;
  };
  readonly navigator: { readonly maxTouchPoints: number };
  readonly ResizeObserver: new (listener: () => void) => Observer;
  readonly MutationObserver: new (listener: () => void) => Observer;
  readonly Plotly?: { react(element: PageElement, spec: object): Promise<unknown> };
  getComputedStyle(element: PageElement): { readonly color: string };
  matchMedia(query: string): PageElement;
}

export function page(): Page {
  return globalThis as unknown as Page;
}

/** An attribute that is false is left off. */
export type Attributes = Record<string, string | number | boolean>;

export function filled(made: PageElement, attributes: Attributes, children: readonly Child[]): PageElement {
  for (const [name, value] of Object.entries(attributes)) if (value !== false) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

export function element(tag: string, attributes: Attributes = {}, ...children: Child[]): PageElement {
  return filled(page().document.createElement(tag), attributes, children);
}

/** Calls `use` with the element that has this mark, once it is on the page and `isReady` says so. Gives up in a minute. */
export function whenShown(mark: string, isReady: () => boolean, use: (box: PageElement) => void, tries = 600): void {
  const box = page().document.querySelector(`[data-classlab="${mark}"]`);
  if (box && isReady()) {
    box.removeAttribute("data-classlab"); // The same output may be on the page twice.
    use(box);
  } else if (tries > 0) setTimeout(() => whenShown(mark, isReady, use, tries - 1), 100);
}

/** Calls `apply` now and whenever the theme may have changed. A theme is dark if the text around `box` is light. */
export function followTheme(box: PageElement, apply: (isDark: boolean) => void): void {
  const check = (): void => {
    const [red, green, blue] = page().getComputedStyle(box).color.match(/[\d.]+/g)?.map(Number) ?? [];
    apply(red + green + blue > 384);
  };
  const { MutationObserver, ResizeObserver, document } = page();
  new MutationObserver(check).observe(document.body, { attributes: true });
  new ResizeObserver(check).observe(box); // JupyterLab takes cells that are out of sight off the page.
  page().matchMedia("(prefers-color-scheme: dark)").addEventListener("change", check);
  check();
}
