// What a job has to say besides its result. Whoever runs a job makes its reporter and hands it down.
import { explainedIfMemory } from "./errors.ts";
import { andFinally, withErrors } from "./finally.ts";
import { isShownInCell, noteShownInCell } from "./jupyter.ts";

/** What a warning is about. The wording of a message may change, and its code does not. */
export type WarningCode =
  | "against monotone"
  | "blank column"
  | "column left out"
  | "doubtful type"
  | "drift"
  | "eta too large"
  | "goal not met"
  | "labels merged"
  | "leak"
  | "lines passed over"
  | "model left out"
  | "no better than guessing"
  | "not converged"
  | "other convention"
  | "repeated rows"
  | "rows without a class"
  | "rows without a time"
  | "separable"
  | "unknown classes"
  | "unknown labels"
  | "weighted folds";

/** Something about the data that did not stop the job. */
export interface Warning {
  /** What it is about. */
  readonly code: WarningCode;
  /** What happened, and what to do. */
  readonly message: string;
}

/** A warning with what it was about, as another reporter needs it. */
export interface SubjectWarning extends Warning {
  readonly subject: string;
}

/** Where a reporter's words go. */
export interface ReporterOutput {
  showWarning?(warning: Warning): void;
  /** Replaces the progress line. An empty one erases it. */
  showProgress?(line: string): void;
  /** Gives a function that throws once the user has asked for the work to end. */
  watchStop?(): () => void;
}

/** A job shows no progress until it has run this long, and then this often. */
const QUIET_MS = 1000;
const REFRESH_MS = 250;

interface Stage {
  readonly label: string;
  readonly started: number;
  detail: string;
  nextShow: number;
  readonly checkStop?: () => void;
}

export class Reporter {
  /** The job's warnings so far, each once. */
  readonly warnings: Warning[] = [];
  readonly #output: ReporterOutput;
  readonly #bySubject = new Map<string, SubjectWarning>();
  #parent: Reporter | undefined;
  #stage: Stage | undefined;
  #isProgressShown = false;

  /** Without an output, it only collects. */
  constructor(output: ReporterOutput = {}) {
    this.#output = output;
  }

  get withSubjects(): SubjectWarning[] {
    return [...this.#bySubject.values()];
  }

  /** A reporter that keeps its warnings to itself, and hands its progress on to this one. */
  muted(): Reporter {
    const muted = new Reporter();
    muted.#parent = this;
    return muted;
  }

  /** Warns, unless it has already done so on this `subject`, as it would in every fold of a cross-validation. */
  warn(code: WarningCode, message: string, subject: string = message): void {
    if (this.#bySubject.has(subject)) return;
    this.#bySubject.set(subject, { code, message, subject });
    const warning = { code, message };
    this.warnings.push(warning);
    this.clearProgress();
    this.#output.showWarning?.(warning);
  }

  /** Runs `work`, synchronous or not, under a name for the progress line. Inside other work, the outer name stays. */
  during<T>(label: string, work: () => T): T {
    if (this.#stage) return work();
    const started = performance.now();
    const checkStop = this.#output.watchStop?.();
    checkStop?.();
    this.#stage = { label, started, detail: "", nextShow: started + QUIET_MS, checkStop };
    return andFinally(() => withErrors(work, explainedIfMemory), () => {
      this.clearProgress();
      this.#stage = undefined;
    });
  }

  /** Every long loop calls this now and then, and it throws if the user has asked to stop. `detail` stays on the line. */
  progress(detail?: string): void {
    if (this.#parent) return this.#parent.progress(detail);
    const stage = this.#stage;
    const checkStop = stage?.checkStop ?? this.#output.watchStop?.();
    checkStop?.();
    if (!stage) return;
    stage.detail = detail ?? stage.detail;
    const now = performance.now();
    if (now < stage.nextShow) return;
    stage.nextShow = now + REFRESH_MS;
    const seconds = Math.round((now - stage.started) / 1000);
    const parts = [stage.label, stage.detail, `${seconds} s`].filter(Boolean);
    this.#output.showProgress?.(parts.join(" · "));
    this.#isProgressShown = true;
  }

  /** Erases the progress line, so that other text can be printed. The next `progress` draws it again. */
  clearProgress(): void {
    if (this.#isProgressShown) this.#output.showProgress?.("");
    this.#isProgressShown = false;
  }
}

/** In a notebook, several calls in one cell often have the same warning, which is shown once. */
export function warnOnConsole({ message }: Warning): void {
  if (isShownInCell(message)) return;
  noteShownInCell(message);
  console.warn(`Warning: ${message}`);
}

/** The first warning with each message. */
export function distinctWarnings(warnings: readonly Warning[]): Warning[] {
  return [...new Map(warnings.map((warning) => [warning.message, warning])).values()];
}
