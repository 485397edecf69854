// How a file separates and quotes its fields, found by trying the usual ways on its beginning.
import { FileError } from "../../core/errors.ts";
import { type CellSpace, ROW_WORDS } from "../../data/reading/cell_space.ts";
import { type Dialect, filledWidth, FLAG, RECORD, startsWithHash, Tokenizer } from "./tokenizer.ts";

/** The beginning of a file, past any byte order mark and `sep=` line. */
export interface Head {
  readonly file: string;
  readonly bytes: Uint8Array;
  /** The same, a character to a byte, to search in. */
  readonly characters: string;
  readonly firstLine: number;
  readonly isWhole: boolean;
}

/** What the user, or a `sep=` line, says of the dialect. */
export interface DialectOptions {
  delimiter?: string;
  quote?: string | null;
  escape?: "\\" | null;
}

/** How well a dialect fits. The counts are of records, without blank lines and comments. */
interface Trial {
  readonly dialect: Dialect;
  readonly records: number;
  /** The commonest number of fields, of those above 1. */
  readonly columns: number;
  /** The records that have another number. One more counts for a fault that ended the trial. */
  readonly misfits: number;
  readonly quoted: number;
  readonly escaped: number;
  readonly strays: number;
}

/** Of two that fit equally well, the earlier is taken, since commas also stand in numbers and in text. */
const DELIMITERS = ["\t", ";", "|", ","];

/** Calls `visit` with the index of each record of the head that is not blank, until it returns false. */
export function eachRecord(head: Head, space: CellSpace, dialect: Dialect, visit: (record: number) => boolean): void {
  const tokenizer = new Tokenizer(head.file, space, dialect, head.firstLine);
  tokenizer.add(head.bytes);
  for (const { first, count } of tokenizer.split(head.isWhole)) {
    for (let record = first; record < first + ROW_WORDS * count; record += ROW_WORDS) {
      if (filledWidth(space.words, record) > 0 && !visit(record)) return;
    }
  }
}

function tryDialect(head: Head, space: CellSpace, dialect: Dialect): Trial {
  const widths = new Map<number, number>();
  const counts = { records: 0, quoted: 0, escaped: 0, strays: 0 };
  let faults = 0;
  try {
    eachRecord(head, space, { hasBackslashEscapes: false, ...dialect }, (record) => {
      if (startsWithHash(space, record)) return true;
      const width = space.words[record + RECORD.count];
      const flags = space.words[record + RECORD.flags];
      widths.set(width, (widths.get(width) ?? 0) + 1);
      if (flags & FLAG.hasQuoted) counts.quoted++;
      if (flags & FLAG.hasEscape) counts.escaped++;
      if (flags & FLAG.hasStrayQuote) counts.strays++;
      return ++counts.records < 2000;
    });
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    faults = 1;
  }
  const [[columns, fitting] = [1, 0]] = [...widths].filter(([width]) => width > 1).sort((a, b) => b[1] - a[1]);
  return { dialect, columns, ...counts, records: counts.records + faults, misfits: counts.records + faults - fitting };
}

function shareFitting({ records, misfits }: Trial): number {
  return records > 0 ? 1 - misfits / records : 0;
}

function has(head: Head, text: string): boolean {
  return head.characters.includes(text);
}

/** The best way to quote with this delimiter. */
function tryQuoting(head: Head, space: CellSpace, delimiter: string, { quote, escape }: DialectOptions): Trial {
  const attempt = (mark: string | null, hasBackslashEscapes?: boolean): Trial =>
    tryDialect(head, space, {
      delimiter,
      quote: mark,
      ...hasBackslashEscapes === undefined ? {} : { hasBackslashEscapes },
    });
  const mark = quote === undefined ? '"' : quote;
  // Weka, which writes single quotes, escapes with backslashes.
  const backslashesFor = (each: string | null): boolean | undefined =>
    escape !== undefined ? escape !== null : each === "'" || undefined;
  let best = attempt(mark, backslashesFor(mark));
  if (escape === undefined && (has(head, `\\${mark}`) || has(head, `\\${delimiter}`) || has(head, "\\\n"))) {
    const escaped = attempt(mark, true);
    if (escaped.misfits + escaped.strays < best.misfits + best.strays) best = escaped;
  }
  if (quote !== undefined) return best;
  if (best.quoted === 0 && has(head, "'")) {
    const single = attempt("'", backslashesFor("'"));
    if (single.quoted > 0 && single.strays === 0 && single.misfits <= best.misfits) return single;
  }
  // Most programs write tab-separated text without quoting it, so its quotes mean something only where it shows that.
  const isWellQuoted = best.quoted >= best.records / 2 || (best.escaped > 0 && best.strays === 0);
  if (delimiter !== "\t" || (isWellQuoted && best.misfits === 0)) return best;
  const unquoted = has(head, '"') ? attempt(null, best.dialect.hasBackslashEscapes) : best;
  if (unquoted.misfits < best.misfits || (best.strays > 0 && unquoted.misfits === best.misfits)) return unquoted;
  return isWellQuoted ? best : { ...best, dialect: { ...best.dialect, lenientColumns: best.columns } };
}

/** Blanks separate fields only where nothing else does, or where they line the fields up. */
function prefersBlanks(head: Head, blanks: Trial, other: Trial | undefined): boolean {
  if (/\.[ct]sv(\.gz)?$/i.test(head.file)) return !other && blanks.misfits === 0 && blanks.columns > 2;
  if (!other) return shareFitting(blanks) >= 0.5;
  const isAligned = other.dialect.delimiter === "\t" && has(head, "  ") && blanks.columns > other.columns;
  return shareFitting(blanks) > shareFitting(other) + 0.25 ||
    (isAligned && shareFitting(blanks) >= shareFitting(other));
}

/** The dialect that gives the most records one and the same number of fields. */
export function findDialect(head: Head, space: CellSpace, options: DialectOptions): Dialect {
  const attempt = (delimiter: string): Trial => tryQuoting(head, space, delimiter, options);
  if (options.delimiter !== undefined) return attempt(options.delimiter).dialect;
  const trials = DELIMITERS.filter((delimiter) => has(head, delimiter)).map(attempt);
  const fitting = trials.filter((trial) => shareFitting(trial) >= 0.25).sort((a, b) =>
    shareFitting(b) - shareFitting(a)
  );
  const [first, second] = fitting;
  const isTabPadding = first?.dialect.delimiter === "\t" && second?.columns === first.columns &&
    second.misfits === first.misfits && has(head, `${second.dialect.delimiter}\t`); // As in "1,<tab>2".
  const best: Trial | undefined = isTabPadding ? second : first;
  const blanks = best?.misfits !== 0 || best.dialect.delimiter === "\t" ? attempt(" ") : undefined;
  if (blanks && prefersBlanks(head, blanks, best)) return blanks.dialect;
  return (best ?? attempt(/\.tsv(\.gz)?$/i.test(head.file) ? "\t" : ",")).dialect;
}
