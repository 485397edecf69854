// Several nominal features with few labels fit in one byte, as digits do in a number, and then cost the kernels what one
// feature does.
import type { Codes } from "../../data/columns.ts";
import type { Address } from "../../math/kernels/kernels.ts";
import type { Workspace } from "../../math/kernels/workspace.ts";
import { sum } from "../../math/vectors.ts";

/** Codes below `count`, which stand for as many 0/1 columns. */
export interface CodeInput {
  readonly column: Codes;
  readonly count: number;
}

/** The combinations of some features' codes. */
export interface Joint extends CodeInput {
  readonly members: number;
  /** For each combination, each member's code as a place among all the features' codes, laid end to end. */
  readonly places: Uint32Array;
}

/** joint += step * codes. No byte can overflow, so four are done at once. */
function addDigits(joint: Uint8Array, step: number, codes: Uint8Array): void {
  const words = codes.byteOffset % 4 === 0 ? codes.length >> 2 : 0;
  if (words > 0) {
    const to = new Int32Array(joint.buffer, 0, words);
    const from = new Int32Array(codes.buffer, codes.byteOffset, words);
    for (let i = 0; i < words; i++) to[i] = to[i] + Math.imul(from[i], step) | 0;
  }
  for (let i = 4 * words; i < codes.length; i++) joint[i] += step * codes[i];
}

/** `firstPlace` is that of the first member's first code. */
function join(inputs: readonly CodeInput[], count: number, firstPlace: number): Joint {
  const members = inputs.length;
  const places = new Uint32Array(count * members);
  const column = members === 1 ? inputs[0].column : new Uint8Array(inputs[0].column.length);
  let step = 1;
  let place = firstPlace;
  inputs.forEach((member, m) => {
    for (let code = 0; code < count; code++) {
      places[code * members + m] = place + Math.floor(code / step) % member.count;
    }
    if (members > 1) addDigits(column as Uint8Array, step, member.column as Uint8Array);
    step *= member.count;
    place += member.count;
  });
  return { column, count, members, places };
}

/** Joins neighbours while they have at most `most` combinations, and those fit in a byte. */
export function joinCodes(inputs: readonly CodeInput[], most: number): Joint[] {
  const limit = Math.min(256, most);
  const joints: Joint[] = [];
  let place = 0;
  let next = 0;
  while (next < inputs.length) {
    const from = next;
    let count = inputs[next++].count;
    while (next < inputs.length && count * inputs[next].count <= limit) count *= inputs[next++].count;
    const members = inputs.slice(from, next);
    joints.push(join(members, count, place));
    place += sum(members.map((member) => member.count));
  }
  return joints;
}

/** The kernels work on outputs in pairs. */
export function lanesFor(outputs: number): number {
  return outputs + outputs % 2;
}

/** The kernels' tables for joint codes. Callers see a line of `outputs` cells for each feature's each code instead. */
export class CodeTables {
  /** The list of the tables' addresses. */
  readonly address: Address;
  /** The cells in one of the kernels' lines. */
  readonly lanes: number;
  readonly #space: Workspace;
  readonly #joints: readonly Joint[];
  readonly #outputs: number;
  readonly #cellsAddress: Address;
  readonly #cellCount: number;

  constructor(space: Workspace, joints: readonly Joint[], outputs: number) {
    this.#space = space;
    this.#joints = joints;
    this.#outputs = outputs;
    this.lanes = lanesFor(outputs);
    this.#cellCount = sum(joints.map(({ count }) => count)) * this.lanes;
    this.#cellsAddress = space.reserve(8 * this.#cellCount);
    const addresses = new Uint32Array(joints.length);
    let next = this.#cellsAddress;
    joints.forEach(({ count }, i) => {
      addresses[i] = next;
      next += 8 * count * this.lanes;
    });
    this.address = space.put(addresses);
  }

  get #cells(): Float64Array {
    return this.#space.doubles(this.#cellsAddress, this.#cellCount);
  }

  /** Adds between each combination's line and its members' lines, one way or the other. */
  #exchange(lines: Float64Array, intoLines: boolean): void {
    const cells = this.#cells;
    const outputs = this.#outputs;
    let at = 0;
    for (const { count, members, places } of this.#joints) {
      for (let code = 0; code < count; code++, at += this.lanes) {
        for (let m = 0; m < members; m++) {
          const line = places[code * members + m] * outputs;
          if (intoLines) {
            for (let k = 0; k < outputs; k++) lines[line + k] += cells[at + k];
          } else {
            for (let k = 0; k < outputs; k++) cells[at + k] += lines[line + k];
          }
        }
      }
    }
  }

  /** Sets each combination's line to the sum of its members' lines. */
  write(lines: Float64Array): void {
    this.#cells.fill(0);
    this.#exchange(lines, false);
  }

  /** Adds each combination's line to its members' lines, and leaves the tables zero. */
  drainInto(lines: Float64Array): Float64Array {
    this.#exchange(lines, true);
    this.#cells.fill(0);
    return lines;
  }
}
