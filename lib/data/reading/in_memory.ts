// Reading tables that are already in memory: DataFrames, records, and columns of a Dataset.
import { consoleReporter } from "../../core/job.ts";
import type { Reporter } from "../../core/reporter.ts";
import { Workspace } from "../../math/kernels/workspace.ts";
import { inRow } from "../../schema/questions.ts";
import { dense, type Field } from "../columns.ts";
import { textCells } from "../labels.ts";
import type { DatasetParts } from "../parts.ts";
import type { HeldColumn } from "../source_column.ts";
import { CellSpace } from "./cell_space.ts";
import type { Block, ReadOptions, Source } from "./source.ts";
import { TableReader } from "./table_reader.ts";

export function heldColumn(field: Field, rows: number): HeldColumn {
  const { name, type } = field.attribute;
  if (type === "numeric" || type === "date") return { name, holds: type, cells: () => dense(field.column, rows) };
  return { name, holds: type === "nominal" ? "labels" : "text", cells: () => textCells(field, rows) };
}

/** Reads columns as a file's would be. */
export function readColumns(
  columns: readonly HeldColumn[],
  rows: number,
  options: ReadOptions,
  reporter: Reporter = consoleReporter(),
): DatasetParts {
  const source: Source = { name: "table", columns, notes: () => [], locate: inRow };
  const block: Block = {
    rows,
    bytes: 0,
    expectedRows: rows,
    lineOf: (row) => row,
    cellsOf: (place) => columns[place].cells(),
  };
  return Workspace.borrow((workspace) => {
    const reader = new TableReader(source, options, new CellSpace(workspace), true);
    do reader.add(block, reporter); while (!reader.endPass());
    const parts = reader.take();
    reader.reportDoubts(reporter);
    return { ...parts, warnings: reporter.warnings };
  });
}
