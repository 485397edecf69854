// The DataFrames that the library gives, which show themselves as its tables do.
import { counted } from "../core/text.ts";
import { range } from "../math/vectors.ts";
import { type Block, leftOutOfView } from "../view/blocks.ts";
import { blocksBundle } from "../view/displayable.ts";
import { cellAt } from "./columns.ts";
import { columnsOf, type DataFrame, loadPolars, type Series } from "./polars.ts";
import { plainField } from "./records.ts";
import { seriesColumn } from "./series.ts";

const SHOWN = { rows: 20, columns: 30 };

/** polars' own display has no shape, is cut without a word, and gives dates in local time. */
function frameBlocks(frame: DataFrame): Block[] {
  const all = columnsOf(frame);
  const rows = Math.min(all.rows, SHOWN.rows);
  const columns = all.columns.slice(0, SHOWN.columns).map((series) => series.head(rows));
  const fields = columns.map((series) => plainField(seriesColumn(series)));
  const grid = {
    header: columns.map(({ name }) => name),
    rows: range(rows).map((row) => fields.map((field) => cellAt(field, row))),
    blank: "null",
    exactFrom: 0,
  };
  const cut = leftOutOfView(all.rows - rows, all.columns.length - columns.length);
  return [
    { heading: `DataFrame: ${counted(all.rows, "row")} × ${counted(all.columns.length, "column")}` },
    { grid },
    ...cut ? [{ text: `… ${cut} not shown.` }] : [],
  ];
}

export function frameOf(columns: readonly Series[]): DataFrame {
  const frame = loadPolars().DataFrame(columns);
  return Object.defineProperty(frame, Symbol.for("Jupyter.display"), { value: () => blocksBundle(frameBlocks(frame)) });
}
