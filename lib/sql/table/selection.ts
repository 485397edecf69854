// Some rows of an open table, and their cells in a recipe's terms.
import { ClasslabError } from "../../core/errors.ts";
import type { Reporter } from "../../core/reporter.ts";
import { listOf, quote } from "../../core/text.ts";
import type { Codes } from "../../data/columns.ts";
import type { Dataset } from "../../data/dataset.ts";
import { matchFields } from "../../data/match_fields.ts";
import { recode } from "../../data/recode.ts";
import { indicesWhere } from "../../math/vectors.ts";
import { unitMismatch } from "../../schema/apply/numbers.ts";
import type { Notation } from "../../schema/notation/notation.ts";
import { isComparable } from "../../schema/notation/numbers.ts";
import { anyCells, type CellReader } from "../cells.ts";
import { caseSql, textSql } from "../syntax.ts";
import { type OpenColumn, textsField } from "./apply.ts";
import type { DeclaredColumn } from "./columns.ts";
import { type Origin, Scan } from "./scan.ts";

export interface OpenTable {
  readonly origin: Origin;
  readonly rows: number;
  /** Every column that the engine has, the dropped ones too. */
  readonly declared: readonly DeclaredColumn[];
  readonly columns: readonly OpenColumn[];
  readonly weight?: OpenColumn;
  readonly areRowsDistinct: boolean;
}

export interface Selection {
  readonly table: OpenTable;
  /** Its columns and its class, without rows. */
  readonly header: Dataset;
  /** What a row must meet. */
  readonly conditions: readonly ((scan: Scan) => string)[];
  /** About how many rows do. */
  readonly rows: number;
  /** The column whose equal cells must stay in one fold. */
  readonly groups?: string;
}

/** A CASE from each spelling to its code. The last code is that of all the rest. */
function codeSql(column: OpenColumn, codes: Codes, otherwise: number): string {
  const { own: texts, cell } = column.texts!;
  const known = indicesWhere(texts.length, (i) => texts[i] !== null && codes[i] !== otherwise);
  const code = caseSql(cell, known.map((i) => [textSql(texts[i]!), codes[i]]), otherwise);
  const ofNull = codes[texts.indexOf(null)] ?? otherwise;
  return ofNull === otherwise ? code : `CASE WHEN ${cell} IS NULL THEN ${ofNull} ELSE ${code} END`;
}

function otherType(name: string, type: string, trained: string): ClasslabError {
  const problem = `Column ${quote(name)} is ${type} in the table, and was ${trained} in training.`;
  return new ClasslabError(`${problem} Open the table with { like: model }, or cast it in { sql }.`);
}

/** One query in the making, over the selected rows. The others stay in it with no weight, for the fingerprint. */
export class SelectedRows implements CellReader {
  readonly scan: Scan;
  readonly selection: Selection;
  /** A condition. */
  readonly isSelected: string;
  /** A column with each row's weight, and 0 if it is not selected. */
  readonly weight: string;
  readonly #reporter: Reporter;

  constructor(selection: Selection, reporter: Reporter) {
    const { origin, weight } = selection.table;
    const scan = new Scan(origin, reporter);
    const { query } = scan;
    const own = weight ? query.column("weight", weight.cell) : query.number(1);
    this.scan = scan;
    this.selection = selection;
    this.isSelected = selection.conditions.map((condition) => condition(scan)).join(" AND ") || "true";
    this.weight = query.column("weight", `CASE WHEN ${this.isSelected} THEN ${own} ELSE 0 END`);
    this.#reporter = reporter;
  }

  columnNamed(name: string): OpenColumn {
    const [field] = matchFields([name], this.selection.header.parts.fields);
    if (!field) throw new ClasslabError(`The table lacks the column ${quote(name)}, which the model was trained on.`);
    return this.selection.table.columns.find((column) => column.name === field.attribute.name)!;
  }

  /** The table's own reading of a column, unless it had to guess or has judged it otherwise than the training data was. */
  number(name: string, trained: Notation = {}): string {
    const { name: ownName, attribute: { type }, notation, cell } = this.columnNamed(name);
    if (!isComparable(notation.unit, trained.unit)) {
      throw new ClasslabError(`Column ${quote(name)} is in ${quote(notation.unit!)}, ${unitMismatch(trained.unit)}`);
    }
    if (type === "date") throw otherType(name, type, "numeric");
    if (notation.isTimeAssumed && trained.shortTime === "m:ss") {
      throw new ClasslabError(
        `Column ${
          quote(name)
        } was read with "h:mm", but the training data had "m:ss". Open the table with { like: model }.`,
      );
    }
    const isGuessed = notation.isDecimalAssumed && trained.decimal && trained.decimal !== notation.decimal;
    return type === "numeric" && !isGuessed ? cell : anyCells(this.scan.query.dialect).number(ownName, trained);
  }

  date(name: string): string {
    const { attribute: { type }, cell } = this.columnNamed(name);
    if (type !== "date") throw otherType(name, type, "date");
    return cell;
  }

  text(name: string, labels: readonly string[], notation?: Notation): string {
    return anyCells(this.scan.query.dialect).text(this.columnNamed(name).name, labels, notation);
  }

  /** Codes as `recode` gives them: labels that are not `known` come after those, and missing last. */
  recoded(column: OpenColumn, known: readonly string[], trained?: Notation): { code: string; unknown: string[] } {
    const { codes, unknown } = recode(textsField(column), column.texts!.own.length, known, trained);
    return { code: codeSql(column, codes, known.length + unknown.length), unknown };
  }

  code(name: string, labels: readonly string[], notation?: Notation): string {
    const column = this.columnNamed(name);
    if (!column.texts) return anyCells(this.scan.query.dialect).code(column.name, labels, notation);
    const { code, unknown } = this.recoded(column, labels, notation);
    if (unknown.length === 0) return code;
    const message = `Column ${quote(name)} has ${listOf(unknown, 5)}, not seen in training and treated as missing.`;
    this.#reporter.warn("unknown labels", message);
    return `least(${code}, ${labels.length})`;
  }
}
