import { Dataset, DatasetStream, LogisticRegression, seededRandom } from "classlab";
import { everyModel } from "../../lib/models/catalogue.ts";

/** Every registered model, and the lab's solver. */
export const MODELS = [
  ...await everyModel(),
  new LogisticRegression({ eta: 0.005 }),
];

/** Records with labels, numbers, a date, text and gaps, whose class shows in each of them. */
export function mixedRows(count = 90, classes = ["a", "b", "c"]) {
  const random = seededRandom(3);
  const pick = (items) => items[Math.floor(random.uniform() * items.length)];
  const gappy = (value) => random.uniform() < 0.1 ? null : value;
  return Array.from({ length: count }, (_, i) => {
    const k = i % classes.length;
    return {
      colour: gappy(pick(["red", "green", "blue", ["red", "green", "blue"][k % 3]])),
      flag: gappy(pick(["no", "yes", k ? "yes" : "no"])),
      size: gappy(k + random.normal()),
      day: new Date(Date.UTC(2024, 0, 1) + Math.round(20 * k + 30 * random.normal()) * 864e5),
      note: gappy(Array.from({ length: 4 }, () => pick(["oak", "elm", "ash", "fir", `tree${k}`])).join(" ")),
      kind: classes[k],
    };
  });
}

export const MIXED_TYPES = { types: { note: "string" } };
export const mixed = (...args) => Dataset.from(mixedRows(...args), MIXED_TYPES);

export function inChunks(data, size) {
  return new DatasetStream(data.filter(() => false), async function* () {
    for (let first = 0; first < data.length; first += size) yield data.filter((_, i) => i >= first && i < first + size);
  });
}

export const HOSTILE_LABELS = ["<img src=x>", "</script>", "<=50K", "$5 and $6"];

/** Markup in the classes, the labels and the column names. */
export function hostile() {
  const names = Object.fromEntries(["red", "green", "blue"].map((colour, i) => [colour, HOSTILE_LABELS[i]]));
  return Dataset.from(
    mixedRows(80, HOSTILE_LABELS).map(({ colour, size, day, kind }) => (
      { "<b>tag</b>": names[colour] ?? null, "$x$ & <i>": size, "<u>day": day / 864e5, kind }
    )),
  );
}

/** Collects the passes that a model's fits ask for, each of which goes through `change` on its way. */
export function watchingPasses(model, change = (request) => request) {
  const requests = [];
  const estimate = model.estimate.bind(model);
  model.estimate = function* (...args) {
    const fit = estimate(...args);
    let next = fit.next();
    while (!next.done) {
      const isPass = next.value.kind !== "update";
      if (isPass) requests.push(next.value);
      next = fit.next(yield isPass ? change(next.value) : next.value);
    }
    return next.value;
  };
  return requests;
}

/** 26 classes of unequal sizes, A the smallest, in a ring. */
export function letters() {
  const random = seededRandom(5);
  const rows = Array.from({ length: 26 }, (_, k) =>
    Array.from({ length: 10 + k }, () => ({
      across: 8 * Math.cos(k / 4) + random.normal(),
      up: 8 * Math.sin(k / 4) + random.normal(),
      strokes: ["one", "two", "three"][Math.floor(k / 9 + random.uniform() / 3) % 3],
      letter: String.fromCharCode(65 + k),
    })));
  return Dataset.from(rows.flat());
}
