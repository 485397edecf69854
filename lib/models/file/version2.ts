// The migration from version 2 of the model file. Version 3 renames three members, and those that it adds may be left out.
import { isRecord } from "../../core/options.ts";

/** The same object with some members under new names. Anything else is left for the schema to refuse. */
function renamed(stored: unknown, names: Readonly<Record<string, string>>): unknown {
  if (!isRecord(stored)) return stored;
  const newName = (name: string): string => Object.hasOwn(names, name) ? names[name] : name;
  return Object.fromEntries(Object.entries(stored).map(([name, value]) => [newName(name), value]));
}

/** Costs did not name the positive class, so such a model's was the second of two, which its options must now say. */
function withPositive({ options, recipe }: Record<string, unknown>): unknown {
  if (!isRecord(options) || !isRecord(options.costs) || !isRecord(recipe) || !Array.isArray(recipe.classes)) {
    return options;
  }
  const [, second, third] = recipe.classes;
  const isAtStake = third === undefined && Object.keys(options.costs).some((label) => label !== second);
  return isAtStake ? { positive: second, ...options } : options;
}

/** The `model` member of a version 2 file as version 3 has it. */
export function fromVersion2(model: unknown): unknown {
  if (!isRecord(model)) return model;
  const parameters = renamed(model.parameters, { freedoms: "degreesOfFreedom", studiedRows: "sampleRows" });
  if (isRecord(parameters) && Array.isArray(parameters.kernels)) {
    parameters.kernels = parameters.kernels.map((kernel) => renamed(kernel, { chances: "probabilities" }));
  }
  return { ...model, parameters, options: withPositive(model) };
}
