import type { Classifier } from "./contract/classifier.ts";
import type { ModelKind } from "./contract/kind.ts";
import * as registry from "./registry.ts";

/** A registered classifier. */
export interface Entry extends ModelKind {
  create(options?: object): Classifier;
}

/** The registered classifiers, by subcommand. */
export const CATALOGUE: ReadonlyMap<string, Entry> = new Map(
  (Object.values(registry) as (new (options?: object) => Classifier)[]).map((Model) => {
    const { kind } = new Model();
    return [kind.command, { ...kind, create: (options) => new Model(options) }];
  }),
);
