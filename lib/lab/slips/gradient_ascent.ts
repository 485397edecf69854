// The usual slips in gradient ascent. Where two are made together, the later here builds on the earlier.
import { range, sum } from "../../math/vectors.ts";
import {
  ASCENT_STEPS,
  type AscentSteps,
  DEFAULT_ITERATIONS,
  DEFAULT_TOLERANCE,
  iterate,
  type Vector,
} from "../gradient_ascent.ts";
import { ENCODING_SLIPS } from "./encoding.ts";
import { readingSlips } from "./reading.ts";
import type { Form, KnownSlip } from "./slip.ts";

type AscentForm = Form<AscentSteps>;

const GRADIENT = "g[j] = the sum over all rows of (y - p) * x[j]";
const UPDATE = "w = w + eta * g";
const STOP = "stop after 100 iterations, or when the sum of |w[j] - earlier w[j]| is below 0.0001";

const USUAL_COUNTS = [1, 10, 20, 50, 99, 101, 200, 1000];
const RARE_COUNTS = [...range(150).slice(2), 250, 300, 400, 500, 2000, 5000, 10_000]
  .filter((count) => count !== DEFAULT_ITERATIONS && !USUAL_COUNTS.includes(count));

function iterations(most: number, isRare = false): AscentForm {
  return {
    detail: `at most ${most}`,
    isRare,
    swap: (steps) => ({ isDone: (iteration, delta) => iteration >= most || steps.isDone(0, delta) }),
  };
}

function stopping(detail: string, swaps: Partial<AscentSteps>, isRare = false): AscentForm {
  return { detail, isRare, swap: () => swaps };
}

function tolerance(least: number): AscentForm {
  return stopping(`delta below ${least}`, {
    isDone: (iteration, delta) => delta < least || iteration >= DEFAULT_ITERATIONS,
  });
}

/** A program with no limit on its iterations is followed this far. */
const PATIENCE = 20_000;

function unlimited(detail: string, leastIterations: number): AscentForm {
  const isDone = (iteration: number, delta: number): boolean =>
    (delta < DEFAULT_TOLERANCE && iteration >= leastIterations) || iteration >= PATIENCE;
  return stopping(detail, { isDone }, true);
}

function errorFrom(predictsOne: (p: number) => boolean): AscentForm {
  return { swap: (steps) => ({ error: (y, p) => steps.error(y, predictsOne(p) ? 1 : 0) }) };
}

/** The lab's loop, with its last line indented too far. */
function updateInsideLoop(X: readonly Vector[], y: Vector, w: Vector, eta: number, steps: AscentSteps): Vector {
  let gradient = w.map(() => 0);
  return X.reduce((now, x, i) => {
    const ofRow = steps.gradient([x], [steps.error(y[i], steps.probability(now, x))]);
    gradient = gradient.map((total, j) => total + ofRow[j]);
    return steps.update(now, gradient, eta);
  }, w);
}

/** Each classifier starts where the one before it ended. Some programs train two of them for two classes. */
function sharing(hasOneList: boolean, positives: AscentSteps["positives"]): AscentForm {
  return {
    detail: hasOneList ? "all end with the same weights" : "each starts from the weights of the one before",
    alwaysTies: hasOneList,
    swap(steps): Partial<AscentSteps> {
      let latest: number[] | undefined;
      return {
        positives,
        start: (width) => latest ?? steps.start(width),
        update: (w, gradient, eta) => latest = steps.update(w, gradient, eta),
        probability: (w, x) => steps.probability(hasOneList ? latest ?? w : w, x),
      };
    },
  };
}

export const ASCENT_SLIPS: readonly KnownSlip<AscentSteps>[] = [
  ...readingSlips<AscentSteps>(),
  ...ENCODING_SLIPS,
  {
    id: "gradient-averaged",
    part: "scale",
    did: "It divides the gradient by the number of rows.",
    asks: "The gradient is a sum over the rows, not their mean.",
    formula: GRADIENT,
    forms: [{
      swap: (steps) => ({ gradient: (X, errors) => steps.gradient(X, errors).map((total) => total / X.length) }),
    }],
  },
  {
    id: "gradient-not-reset",
    part: "reset",
    did: "The gradient is never set back to 0, so each iteration adds to those before it.",
    asks: "Set the gradient to 0 at the start of every iteration.",
    formula: GRADIENT,
    forms: [{
      swap(steps): Partial<AscentSteps> {
        let total: number[] = [];
        return {
          start(width): Vector {
            total = new Array(width).fill(0);
            return steps.start(width);
          },
          gradient: (X, errors) => total = steps.gradient(X, errors).map((part, j) => total[j] + part),
        };
      },
    }],
  },
  {
    id: "update-per-row",
    part: "batch",
    did: "It updates the weights after every row.",
    asks: "Sum the gradient over all the rows, and then update once.",
    formula: `${GRADIENT}; then ${UPDATE}`,
    forms: [{
      swap: () => ({
        iterate: (X, y, w, eta, steps) => X.reduce((now, x, i) => iterate([x], [y[i]], now, eta, steps), w),
      }),
    }, {
      detail: "by the gradient so far",
      swap: () => ({ iterate: updateInsideLoop }),
    }],
  },
  {
    id: "error-from-label",
    part: "error",
    did: "It takes the error from the predicted label, 0 or 1.",
    asks: "The error is taken from the probability.",
    formula: "error = y - p, where p = 1 / (1 + e^(-w . x))",
    forms: [errorFrom((p) => p > 0.5), errorFrom((p) => p >= 0.5)],
  },
  {
    id: "descent",
    part: "direction",
    did: "It steps against the gradient. A sign is wrong in the update, the error or the sigmoid.",
    asks: "This is ascent: the step is added.",
    formula: `p = 1 / (1 + e^(-w . x)); error = y - p; ${UPDATE}`,
    forms: [{ swap: (steps) => ({ update: (w, gradient, eta) => steps.update(w, gradient, -eta) }) }],
  },
  {
    id: "wrong-stopping-rule",
    part: "stop",
    did: "It stops by another rule.",
    asks: "Either of two things ends training.",
    formula: STOP,
    forms: [
      ...[0.1, 0.01, 0.001].map(tolerance),
      stopping("the changes are summed with their signs", { delta: (before, after) => sum(after) - sum(before) }),
      stopping("the changes are summed before the sign is dropped", {
        delta: (before, after) => Math.abs(sum(after) - sum(before)),
      }),
      unlimited("no limit on the iterations", 1),
      unlimited("only when both hold", DEFAULT_ITERATIONS),
    ],
  },
  {
    id: "wrong-iterations",
    part: "count",
    did: "It runs the wrong number of iterations.",
    asks: "There are at most 100. A program that stops after one may be comparing its weights with themselves.",
    formula: STOP,
    forms: [...USUAL_COUNTS.map((count) => iterations(count)), ...RARE_COUNTS.map((count) => iterations(count, true))],
  },
  {
    id: "eta-ignored",
    part: "eta",
    did: "It ignores the learning rate that it is given.",
    asks: "Take eta from the command line, and pass it to the constructor.",
    formula: UPDATE,
    forms: [1, 0.1, 0.01, 0.5, 0.2, 0.05, 0.02, 0.005, 0.001].map((eta, i) => ({
      detail: `it uses ${eta}`,
      isRare: i >= 3,
      change: (exercise) => ({ ...exercise, eta }),
    })),
  },
  {
    id: "weights-shared",
    part: "classes",
    did: "The one-against-all classifiers share their weights.",
    asks: "Each class has a list of weights of its own, which starts at 0.",
    formula: "for each class: w = (0, ..., 0); y = 1 for its rows and 0 for the others; train",
    // One list and two classifiers always give the first class, as any unfinished program may, so that has no name.
    forms: [
      sharing(false, ASCENT_STEPS.positives),
      sharing(false, (classes) => classes),
      sharing(true, ASCENT_STEPS.positives),
    ],
  },
];
