// The usual slips in Naive Bayes.
import type { NaiveBayesSteps } from "../naive_bayes.ts";
import { readingSlips } from "./reading.ts";
import type { Form, KnownSlip } from "./slip.ts";

const PRIOR = "P(class) = (rows of the class + 1) / (all rows + classes)";
const LIKELIHOOD = "P(label | class) = (count + 1) / (rows of the class + labels of the feature)";
const SCORE = "score = ln P(class) + ln P(label 1 | class) + ln P(label 2 | class) + ...";

/** A slip in the number that Laplace's rule adds to a likelihood's denominator. */
function denominatorSlip(id: string, what: string, ...forms: Form<NaiveBayesSteps>[]): KnownSlip<NaiveBayesSteps> {
  return {
    id,
    part: "smoothing",
    did: `A likelihood's denominator adds ${what}.`,
    asks: "Each label that the feature declares gets one more row, so the denominator grows by their number.",
    formula: LIKELIHOOD,
    forms,
  };
}

function adding(labelCount: NaiveBayesSteps["labelCount"], detail?: string): Form<NaiveBayesSteps> {
  return { detail, swap: () => ({ labelCount }) };
}

function unsmoothed(ofZero: number, detail?: string): Form<NaiveBayesSteps> {
  return { detail, swap: () => ({ likelihood: (count, classRows) => count / classRows || ofZero }) };
}

function labelsSeen(countsByClass: readonly (readonly number[])[]): number {
  return countsByClass[0].filter((_, label) => countsByClass.some((counts) => counts[label] > 0)).length;
}

export const NAIVE_BAYES_SLIPS: readonly KnownSlip<NaiveBayesSteps>[] = [
  ...readingSlips<NaiveBayesSteps>(),
  {
    id: "prior-unsmoothed",
    part: "prior",
    did: "The prior is rows of the class / all rows, with no Laplace counts.",
    asks: "The prior is smoothed too, with one more row in every class.",
    formula: PRIOR,
    forms: [{ swap: () => ({ prior: (classRows, allRows) => classRows / allRows }) }],
  },
  {
    id: "prior-left-out",
    part: "prior",
    did: "It leaves the prior out, as if all classes were equally common.",
    asks: "A class's score starts from the logarithm of its prior.",
    formula: SCORE,
    forms: [{ swap: () => ({ prior: () => 1 }) }],
  },
  {
    id: "likelihoods-unsmoothed",
    part: "smoothing",
    did: "A likelihood is count / rows of the class, with no Laplace counts. A count of 0 then has no logarithm.",
    asks: "Every count gets one more row, so that no label rules a class out.",
    formula: LIKELIHOOD,
    forms: [
      unsmoothed(0),
      unsmoothed(1e-10, "a count of 0 gets a tiny probability"),
      unsmoothed(1, "a count of 0 is skipped"),
    ],
  },
  denominatorSlip("denominator-adds-nothing", "nothing, though its count adds 1", adding(() => 0)),
  denominatorSlip("denominator-adds-one", "1", adding(() => 1)),
  denominatorSlip("denominator-adds-classes", "the number of classes", adding(({ table }) => table.classes.length)),
  denominatorSlip("denominator-adds-features", "the number of features", adding(({ table }) => table.features.length)),
  denominatorSlip(
    "denominator-adds-seen-labels",
    "the number of labels that it has seen, not the number declared",
    adding(({ counts }, j) => labelsSeen(counts.map((ofClass) => ofClass[j])), "seen in any training row"),
    adding(({ counts }, j, k) => labelsSeen([counts[k][j]]), "seen in the rows of that class"),
  ),
  {
    id: "denominator-all-rows",
    part: "rows",
    did: "A likelihood's denominator counts all the training rows.",
    asks: "A likelihood is a share of the rows of one class.",
    formula: LIKELIHOOD,
    forms: [{
      swap: (steps, { train }) => ({
        likelihood: (count, _, labelCount) => steps.likelihood(count, train.Y.length, labelCount),
      }),
    }],
  },
  {
    id: "product-underflows",
    part: "score",
    did:
      "With many features, no class wins. A product of probabilities, or e^score, is then 0, and a sum of logarithms is below a starting best such as -999.",
    asks: "Add logarithms, and take the greatest of the sums.",
    formula: SCORE,
    forms: [{
      swap: () => ({ score: (prior, likelihoods) => Math.log(likelihoods.reduce((product, p) => product * p, prior)) }),
    }],
  },
];
