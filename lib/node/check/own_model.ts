// A class of the reader's own, with the lab's train(X, Y) and predict(x).
import { StoppedError } from "../../core/stop.ts";
import { shorten } from "../../core/text.ts";
import type { ClassColumn } from "../../data/class_column.ts";
import type { Dataset } from "../../data/dataset.ts";
import { lastLines } from "./program.ts";
import type { Attempt, Subject } from "./subject.ts";
import { labDataset } from "./tables.ts";

/** Either method may be async. */
export interface OwnModel {
  /** `[...X]` is the rows as records, and `X.attributes` has each feature's declared labels. `[...Y]` is the classes. */
  train(X: Dataset, Y: ClassColumn): unknown;
  /** The class of one row. */
  predict(x: Record<string, string>): string | Promise<string>;
}

/** A class, whose constructor is given eta, or a function from eta to a new model. */
export type OwnModelMaker = (new (eta: number) => OwnModel) | ((eta: number) => OwnModel);

function newModel(maker: OwnModelMaker, eta: number | undefined): OwnModel {
  const isClass = /^class\b/.test(String(maker)) || maker.prototype?.train !== undefined;
  const args = eta === undefined ? [] : [eta];
  return isClass ? Reflect.construct(maker, args) : Reflect.apply(maker, undefined, args);
}

export function ownSubject(maker: OwnModelMaker): Subject {
  return {
    async attempt(exercise): Promise<Attempt> {
      const { X, Y } = labDataset(exercise.train, exercise.name);
      const rows = [...labDataset(exercise.test, exercise.name).X] as Record<string, string>[];
      try {
        const model = newModel(maker, exercise.eta);
        await model.train(X, Y);
        const labels: string[] = [];
        for (const x of rows) labels.push(shorten(String(await model.predict(x)), 40));
        return { exercise, labels };
      } catch (error) {
        if (error instanceof StoppedError) throw error;
        return { exercise, failure: { kind: "crash", message: "It threw an error.", lines: lastLines(String(error)) } };
      }
    },
  };
}
