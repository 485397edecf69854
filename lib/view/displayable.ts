import type { MimeBundle } from "../core/jupyter.ts";
import type { Block } from "./blocks.ts";
import { toHtml } from "./html.ts";
import { toPlainText } from "./plain_text.ts";

/** Makes the instances behind `prototype` show themselves as a cell's last value and under `console.log`. */
export function showAs<T extends object>(prototype: T, bundle: (value: T) => MimeBundle | Promise<MimeBundle>): void {
  const define = (name: string, show: (value: T) => unknown): void => {
    Object.defineProperty(prototype, Symbol.for(name), {
      value(this: T): unknown {
        return show(this);
      },
    });
  };
  define("Jupyter.display", bundle);
  define("Deno.customInspect", String);
  define("nodejs.util.inspect.custom", String);
}

/** Blocks as a notebook output. */
export function blocksBundle(blocks: readonly Block[]): MimeBundle {
  return { "text/html": toHtml(blocks), "text/plain": toPlainText(blocks) };
}

/** A result that shows itself: as HTML in a notebook, as plain text in a terminal. */
export abstract class Displayable {
  /** The headings, text and tables to show. */
  abstract view(): Block[];

  /** The view as plain text. */
  toString(): string {
    return toPlainText(this.view());
  }
}

showAs(Displayable.prototype, (value) => blocksBundle(value.view()));
