// The functions of assembly/, which says what each does. Arrays are passed by their address in `memory`.
import { fromBase64 } from "../../core/bytes.ts";
import { ClasslabError } from "../../core/errors.ts";
import { WASM_BASE64 } from "./binary.ts";

export type Address = number;

/** A panel is columns of doubles that lie `stride` bytes apart. */
interface PanelKernels {
  // dense.ts
  standardise(column: Address, rows: number, center: number, scale: number, gap: number): number;
  scaleBy(out: Address, x: Address, count: number, factor: Address, rows: number, stride: number): void;
  multiply(out: Address, outputs: number, x: Address, count: number, w: Address, rows: number, stride: number): void;
  addSquares(
    out: Address,
    outputs: number,
    x: Address,
    count: number,
    gaussians: Address,
    rows: number,
    stride: number,
  ): void;
  addProducts(
    out: Address,
    a: Address,
    aCount: number,
    b: Address,
    bCount: number,
    rows: number,
    stride: number,
    lower: boolean,
  ): void;
  cholesky(matrix: Address, size: number, from: number, to: number, tolerance: number): void;
  invertFactor(out: Address, factor: Address, size: number, from: number, to: number): void;
  // columns.ts
  weightedDot(values: Address, rows: Address, count: number, vector: Address, factors: Address): number;
  addWeighted(values: Address, rows: Address, count: number, vector: Address, factors: Address, amount: number): void;
  // grids.ts
  locate(column: Address, rows: number, knots: Address, count: number): number;
  addGrid(
    byRow: Address,
    lanes: number,
    a: Address,
    b: Address,
    width: number,
    table: Address,
    rows: number,
    scatter: boolean,
  ): void;
  dropZeroEntries(lines: Address, values: Address, count: number, rows: number, lengths: Address): void;
  addEntryProducts(
    matrix: Address,
    size: number,
    weights: Address,
    lines: Address,
    values: Address,
    count: number,
    rows: number,
    lengths: Address,
  ): void;
  // codes.ts
  addLookups: CodeKernel;
  addByCode: CodeKernel;
  // sparse.ts
  addWordScores: WordKernel;
  addByWord: WordKernel;
  // quadratic.ts
  squaredDistances(
    out: Address,
    tiles: Address,
    tileCount: number,
    size: number,
    gaussian: Address,
    ridge: number,
    lengths: Address,
    pairs: number,
    spare: Address,
  ): void;
  // loss.ts
  sigmoidResiduals(
    scores: Address,
    positive: number,
    classes: Address,
    weights: Address,
    spare: Address,
    rows: number,
    stride: number,
  ): number;
  softmaxResiduals(
    scores: Address,
    outputs: number,
    classes: Address,
    weights: Address,
    spare: Address,
    rows: number,
    stride: number,
  ): number;
}

type CodeKernel = (
  panel: Address,
  lanes: number,
  codes: Address,
  tables: Address,
  count: number,
  rows: number,
  stride: number,
  codeSize: number,
) => void;

type WordKernel = (
  panel: Address,
  lanes: number,
  table: Address,
  starts: Address,
  words: Address,
  counts: Address,
  rows: number,
  stride: number,
) => void;

interface TextKernels {
  // scanner.ts
  setUpScanner(slots: Address, bits: number, columns: Address, count: number): void;
  addSpelling(column: number, start: Address, length: number, code: number): void;
  findSpelling(column: number, start: Address, length: number): number;
  parseNumber(start: Address, end: Address): number;
  scanRows(cursor: Address, end: Address, row: number, rowLimit: number): number;
  // csv.ts
  setDialect(delimiter: number, length: number, quote: number, backslash: boolean, lenient: number): void;
  splitRecords(
    progress: Address,
    end: Address,
    isLast: boolean,
    cells: Address,
    cellsEnd: Address,
    records: Address,
    most: number,
  ): number;
  fetchColumns(records: Address, count: number, first: number, columns: number): number;
  emptyBareNa(records: Address, column: number, count: number): void;
  // shapes.ts
  findShapes(
    table: Address,
    rows: Address,
    column: number,
    first: number,
    count: number,
    codes: Address,
    numbers: Address,
    afterColon: Address,
  ): number;
  // spellings.ts
  setTextStore(store: Address): void;
  textStoreEnd(): Address;
  fillSlots(table: Address): void;
  findTexts(table: Address, rows: Address, column: number, first: number, count: number, codes: Address): number;
  countCodes(table: Address, codes: Address, count: number, bytes: Address): void;
  joinCells(rows: Address, column: number, count: number, to: Address, lengths: Address): number;
  joinEntries(table: Address, first: number, to: Address, lengths: Address): number;
}

export interface Kernels extends PanelKernels, TextKernels {
  readonly memory: WebAssembly.Memory;
}

let compiled: WebAssembly.Module | undefined;

function compile(): WebAssembly.Module {
  try {
    return new WebAssembly.Module(fromBase64(WASM_BASE64));
  } catch (cause) {
    throw new ClasslabError(
      "classlab needs WebAssembly with SIMD, which is switched off here. A page's Content-Security-Policy must allow " +
        "'wasm-unsafe-eval'. classlab/predict predicts from a saved model without it.",
      { cause },
    );
  }
}

/** A new instance, with a memory of its own. */
export function loadKernels(): Kernels {
  compiled ??= compile();
  try {
    return new WebAssembly.Instance(compiled).exports as unknown as Kernels;
  } catch (cause) {
    throw new ClasslabError(
      "WebAssembly could not get its memory. It reserves about 10 GB of addresses, though it uses far less, so raise " +
        "any limit that ulimit -v has set, or run Node with --disable-wasm-trap-handler.",
      { cause },
    );
  }
}
