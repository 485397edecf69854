// A table that stays in its database.
import { ArgumentError } from "../core/errors.ts";
import type { Reporter } from "../core/reporter.ts";
import { counted, quote } from "../core/text.ts";
import { classBalance } from "../data/class_column.ts";
import { Dataset } from "../data/dataset.ts";
import type { LabelField } from "../data/labels.ts";
import { recode } from "../data/recode.ts";
import { columnFinder } from "../data/roles.ts";
import { describeValues, leftOutNote, withLast } from "../data/summary.ts";
import { range } from "../math/vectors.ts";
import type { Executor } from "../passes/driver.ts";
import { RemoteRows, type Split, type TestCounts } from "../passes/executors.ts";
import type { Predictor } from "../predict/predictor.ts";
import type { Recipe } from "../recipe/recipe.ts";
import type { Attribute } from "../schema/attribute.ts";
import type { Block } from "../view/blocks.ts";
import { DerivedCells } from "./derived.ts";
import { type FoldColumn, foldsOfGroups, foldsOfRows } from "./folds.ts";
import { SqlInputs } from "./inputs.ts";
import { countBinsBySql } from "./passes/bins.ts";
import { SqlExecutor } from "./passes/executor.ts";
import { mistakesBySql } from "./passes/mistakes.ts";
import { TrainingScan } from "./passes/training_scan.ts";
import { sumSql } from "./syntax.ts";
import { textsField } from "./table/apply.ts";
import { download, fetchSample } from "./table/download.ts";
import type { Scan } from "./table/scan.ts";
import { SelectedRows, type Selection } from "./table/selection.ts";
import { MOST_LABELS, tooManyLabels } from "./table/survey.ts";

const SHOWN_COLUMNS = 24;

/** A table in a database, from {@linkcode sqlTable}. It goes wherever a stream does, and only sums come from it. */
export class SqlTable extends RemoteRows {
  /** @internal */
  readonly selection: Selection;

  /** @internal */
  constructor(selection: Selection) {
    super(selection.header, () => download(selection));
    this.selection = selection;
  }

  /** The number of rows. */
  get length(): number {
    return this.selection.rows;
  }

  /** Each column's name, type and labels. */
  get attributes(): Attribute[] {
    return this.header.attributes;
  }

  /** The name of the class column. */
  get target(): string {
    return this.header.target!;
  }

  /** @internal */
  executor(recipe: Recipe, reporter: Reporter): Executor {
    return new SqlExecutor(this.selection, recipe, reporter);
  }

  #where(condition: (scan: Scan) => string, rows: number): SqlTable {
    return new SqlTable({ ...this.selection, rows, conditions: [...this.selection.conditions, condition] });
  }

  #splitBy(foldIn: FoldColumn, count: number, fold: number): Split<SqlTable> {
    return {
      inside: this.#where((scan) => `${foldIn(scan)} = ${fold}`, this.length / count),
      outside: this.#where((scan) => `${foldIn(scan)} <> ${fold}`, this.length * (1 - 1 / count)),
    };
  }

  /** @internal */
  split(count: number, fold: number, seed: number): Split<SqlTable> {
    return this.#splitBy(foldsOfRows(this.selection, count, seed), count, fold);
  }

  /** @internal */
  test(predictor: Predictor, leastLog: number, reporter: Reporter): Promise<TestCounts> {
    return mistakesBySql(this.selection, predictor, leastLog, reporter);
  }

  /** @internal */
  countBins(
    recipe: Recipe,
    cuts: readonly (Float64Array | null)[],
    reporter: Reporter,
  ): Promise<(Float64Array | null)[]> {
    return countBinsBySql(new TrainingScan(this.selection, recipe, reporter), cuts);
  }

  /** @internal */
  sample(size: number, reporter: Reporter): Promise<Dataset> {
    return fetchSample(this.selection, size, reporter);
  }

  /** @internal */
  async splitsByGroup(groups: string, count: number, seed: number, reporter: Reporter): Promise<Split<SqlTable>[]> {
    const names = this.selection.table.declared.map(({ name }) => name);
    const name = names[columnFinder(names)(groups, "groups")];
    if (name === this.target) throw new ArgumentError(`groups: ${quote(name)} is the class column.`);
    const { parts } = this.header;
    const header = new Dataset({ ...parts, fields: parts.fields.filter(({ attribute }) => attribute.name !== name) });
    const foldIn = await foldsOfGroups(this.selection, name, count, seed, reporter);
    const grouped = new SqlTable({ ...this.selection, header, groups: name });
    return range(count).map((fold) => grouped.#splitBy(foldIn, count, fold));
  }

  /** @internal */
  override withHeader(header: Dataset): SqlTable {
    return new SqlTable({ ...this.selection, header });
  }

  /** @internal */
  async derivedTexts(recipe: Recipe, names: readonly string[], reporter: Reporter): Promise<string[][]> {
    const selected = new SelectedRows(this.selection, reporter);
    const { scan, isSelected } = selected;
    const cells = new DerivedCells(scan.query, recipe, selected);
    const keys = names.map((name) => `COALESCE(CASE WHEN ${isSelected} THEN ${cells.text(name, [])} END, '')`);
    const refuse = (): never => {
      throw tooManyLabels(names.join(" or "));
    };
    const found = await scan.sumBy({ purpose: "derived labels", keys, sums: [], limit: { most: MOST_LABELS, refuse } });
    return found.map((groups) => [...groups.keys()].filter(Boolean));
  }

  /** @internal */
  async complete(recipe: Recipe, reporter: Reporter): Promise<{ rows: SqlTable; leftOut: number }> {
    const selected = new SelectedRows(this.selection, reporter);
    const isComplete = ({ query }: Scan): string => {
      const inputs = new SqlInputs(query, recipe, selected, true);
      const gaps = recipe.steps.map((step, j) => {
        const lacks = step.form === "codes" ? `${inputs.of(j)} = ${step.labels.length}` : `${inputs.of(j)} IS NULL`;
        return `CASE WHEN ${lacks} THEN 1 ELSE 0 END`;
      });
      return `${query.column("gaps", sumSql(gaps))} = 0`;
    };
    const { scan, isSelected } = selected;
    const [leftOut] = await scan.total("gaps", [
      `sum(CASE WHEN ${isSelected} AND NOT ${isComplete(scan)} THEN 1 ELSE 0 END)`,
    ]);
    return { rows: this.#where(isComplete, this.length - leftOut), leftOut };
  }

  /** The size, the types, the gaps and the class balance. */
  override view(): Block[] {
    const { name, leftOut = new Map<string, string>() } = this.header.parts;
    const { columns, weight } = this.selection.table;
    const listed = withLast(columns, SHOWN_COLUMNS);
    const role = (column: string): string =>
      column === this.target ? " (class)" : leftOut.has(column) ? " (left out)" : "";
    const rows = listed.map(({ name, typeName, missing, attribute, range, notation }) => {
      const { type } = attribute;
      const values = type === "string"
        ? ""
        : describeValues({ attribute, column: range ?? new Uint8Array() }, 2, notation);
      return [name, type + role(name), typeName, missing, values];
    });
    const target = columns.find(({ name }) => name === this.target)!;
    const { counts } = target.texts!;
    const { codes } = recode(textsField(target), counts.length, target.attribute.values!, target.notation);
    const labels = { attribute: target.attribute, column: codes } as LabelField;
    const size = `${name}: ${counted(this.length, "row")} × ${counted(columns.length, "column")}`;
    return [
      { heading: weight ? `${size}, weighted by ${weight.name}` : size },
      ...[...leftOut].slice(0, SHOWN_COLUMNS).map(([column, reason]) => ({ text: leftOutNote(column, reason) })),
      { grid: { header: ["column", "type", "in SQL", "missing", "values"], rows } },
      ...columns.length > listed.length
        ? [{ text: `… ${counted(columns.length - listed.length, "more column")} not shown.` }]
        : [],
      ...classBalance(labels, Float64Array.from(counts)).view(),
    ];
  }
}
