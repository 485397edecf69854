import { ContentError } from "../../core/errors.ts";
import { blameFile } from "../../core/files.ts";
import { checkLimit } from "../../core/limits.ts";
import type { Reporter } from "../../core/reporter.ts";
import { Dataset } from "../../data/dataset.ts";
import type { InputFile } from "../input_file.ts";
import { Header } from "./header.ts";
import { RowStore } from "./row_store.ts";
import { RowReader } from "./rows.ts";
import { Scanner } from "./scanner.ts";
import { CR, LF, Tokenizer } from "./tokenizer.ts";

const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];
const LONGEST_WAIT = 64;

/** Reads ARFF from chunks of UTF-8 that may be cut anywhere. */
export class ArffParser {
  readonly #file: string;
  readonly #header: Header;
  readonly #tokens = new Tokenizer();
  readonly #scanner = new Scanner();
  #body: { reader: RowReader; store: RowStore; scannable: boolean } | undefined;
  #line = 1;
  #unfinishedLine: Uint8Array[] = [];
  #unfinishedBytes = 0;
  #endedInCr = false;
  #expectedBytes: number;
  #rowBytes = 0;

  /** `file` is for messages. `expectedBytes`, a guess at the bytes per `take`, spares growing the columns. */
  constructor(file: string, expectedBytes = 0, asWritten: ReadonlySet<number> = new Set()) {
    this.#file = file;
    this.#header = new Header(asWritten);
    this.#expectedBytes = expectedBytes;
  }

  /** Whether the header has been read. */
  get inData(): boolean {
    return this.#body !== undefined;
  }

  /** The rows read since the last `take`. */
  get rows(): number {
    return this.#body?.store.rows ?? 0;
  }

  get header(): Header {
    return this.#header;
  }

  push(chunk: Uint8Array): void {
    if (chunk.length === 0) return;
    if (this.#endedInCr && chunk[0] === LF) chunk = chunk.subarray(1);
    this.#endedInCr = chunk.at(-1) === CR;
    let whole = chunk.length;
    while (whole > 0 && chunk[whole - 1] !== LF && chunk[whole - 1] !== CR) whole--;
    try {
      if (whole > 0) {
        this.#readLines(...this.#scanner.load([...this.#unfinishedLine, chunk.subarray(0, whole)]));
        [this.#unfinishedLine, this.#unfinishedBytes] = [[], 0];
      }
      checkLimit("bytes per line", this.#unfinishedBytes += chunk.length - whole, "the line");
      this.#unfinishedLine.push(new Uint8Array(chunk.subarray(whole)));
    } catch (error) {
      throw blameFile(this.#file, error, this.#line);
    }
  }

  /** Has threads read the plain rows that follow the `position` bytes that were pushed. Returns where to go on. */
  async readAhead(file: InputFile, position: number, reporter: Reporter): Promise<number> {
    if (!this.#body?.scannable || this.#body.store.isSparse || this.#endedInCr) return position;
    const { store } = this.#body;
    const { cutFile } = await import("../file_pieces.ts");
    const { scanPieces } = await import("./pieces.ts");
    const cut = cutFile(file, position - this.#unfinishedBytes, store.rows);
    if (!cut) return position;
    const { attributes } = this.#header;
    const { rows, bytes } = scanPieces({ cut, attributes, columns: store.share(cut.room) }, file.size, reporter);
    store.adopt(rows);
    this.#line += rows;
    this.#rowBytes += bytes;
    this.#unfinishedLine = [];
    this.#unfinishedBytes = 0;
    return cut.start + bytes;
  }

  /** Reads the last line, which needs no line end. */
  end(): void {
    if (this.#unfinishedBytes > 0) this.push(Uint8Array.of(LF));
    if (this.#body) return;
    const problem = this.#header.relation === undefined
      ? "the file is empty: it has no @relation."
      : "@data is missing.";
    throw blameFile(this.#file, new ContentError(problem), Math.max(1, this.#line - 1));
  }

  /** The rows read since the last call. */
  take(): Dataset {
    const { relation, attributes } = this.#header;
    const body = this.#body!;
    const rows = body.store.finish();
    body.store = new RowStore(attributes, this.#scanner);
    this.#rowBytes = 0;
    return new Dataset({ name: relation!, target: attributes.at(-1)!.name, ...rows });
  }

  #readLines(start: number, end: number): void {
    const tokens = this.#tokens;
    const { attributes } = this.#header;
    tokens.bytes = this.#scanner.memory;
    const marked = this.#line === 1 && BYTE_ORDER_MARK.every((byte, i) => tokens.bytes[start + i] === byte);
    tokens.end = start + (marked ? BYTE_ORDER_MARK.length : 0);
    while (!this.#body && tokens.end < end) {
      if (!this.#header.readLine(tokens)) this.#finishLine();
      else {
        this.#scanner.prepare(attributes);
        tokens.bytes = this.#scanner.memory;
        this.#body = {
          reader: new RowReader(this.#header, tokens, this.#scanner),
          store: new RowStore(attributes, this.#scanner),
          scannable: attributes.every(({ type }) => type === "numeric" || type === "nominal"),
        };
      }
    }
    if (this.#body) this.#readRows(end);
  }

  #readRows(end: number): void {
    const tokens = this.#tokens;
    const { reader, store, scannable } = this.#body!;
    const origin = tokens.end - this.#rowBytes;
    const commit = (rows: number): void => {
      store.expectedRows = Math.ceil(1.05 * this.#expectedBytes * (store.rows + rows) / (tokens.end - origin + 1));
      store.commit(rows);
    };
    // After a line that the scanner gives up on, it is tried less and less often until it succeeds again.
    for (let misses = 0, wait = 0; tokens.end < end;) {
      if (scannable && !store.isSparse && wait-- <= 0) {
        const before = store.staged;
        const [row, position] = this.#scanner.scan(tokens.end, end, before);
        tokens.end = position;
        this.#line += row - before;
        commit(row - before);
        wait = misses = row > before ? 0 : Math.min(LONGEST_WAIT, misses + 1);
        if (row > before) continue;
      }
      reader.readLine(store);
      this.#finishLine();
    }
    this.#rowBytes = end - origin;
  }

  #finishLine(): void {
    this.#tokens.finishLine();
    this.#line++;
  }
}
