// Several nominal features with few labels fit in one byte, and then cost the kernels what one does.
import type { Codes } from "../../data/columns.ts";
import { sum } from "../../math/vectors.ts";
import type { Workspace } from "../../math/workspace.ts";

/** Codes below `count`, which stand for as many 0/1 columns. */
export interface CodeInput {
  column: Codes;
  count: number;
}

/** The combinations of some features' codes. */
export interface Joint extends CodeInput {
  members: number;
  /** For each combination, each member's code as a place among all the features' codes, laid end to end. */
  places: Uint32Array;
}

/** joint += step * codes. No byte can overflow, so four are done at once. */
function addDigits(joint: Uint8Array, step: number, codes: Uint8Array): void {
  const words = codes.byteOffset % 4 ? 0 : codes.length >> 2;
  const to = new Int32Array(joint.buffer, 0, words),
    from = new Int32Array(codes.buffer, words && codes.byteOffset, words);
  for (let i = 0; i < words; i++) to[i] = to[i] + Math.imul(from[i], step) | 0;
  for (let i = 4 * words; i < codes.length; i++) joint[i] += step * codes[i];
}

function join(inputs: readonly CodeInput[], count: number, first: number): Joint {
  const members = inputs.length, places = new Uint32Array(count * members);
  const column = members === 1 ? inputs[0].column : new Uint8Array(inputs[0].column.length);
  for (let m = 0, step = 1; m < members; first += inputs[m].count, step *= inputs[m++].count) {
    for (let code = 0; code < count; code++) {
      places[code * members + m] = first + Math.floor(code / step) % inputs[m].count;
    }
    if (members > 1) addDigits(column as Uint8Array, step, inputs[m].column as Uint8Array);
  }
  return { column, count, members, places };
}

/** Joins neighbours while they have at most `most` combinations, and those fit in a byte. */
export function joinCodes(inputs: readonly CodeInput[], most: number): Joint[] {
  const joints: Joint[] = [], limit = Math.min(256, most);
  for (let from = 0, to = 0, first = 0; from < inputs.length; from = to) {
    let count = inputs[to++].count;
    while (to < inputs.length && count * inputs[to].count <= limit) count *= inputs[to++].count;
    const members = inputs.slice(from, to);
    joints.push(join(members, count, first));
    first += sum(members.map((member) => member.count));
  }
  return joints;
}

/** The kernels' tables for joint codes. Callers see a line of `outputs` cells for each feature's each code instead. */
export class CodeTables {
  /** The address of the list of the tables' addresses. */
  readonly address: number;
  /** The cells in one of the kernels' lines. */
  readonly lanes: number;
  readonly #space: Workspace;
  readonly #joints: readonly Joint[];
  readonly #outputs: number;
  readonly #cells: { address: number; length: number };

  constructor(space: Workspace, joints: readonly Joint[], outputs: number) {
    [this.#space, this.#joints, this.#outputs, this.lanes] = [space, joints, outputs, outputs + outputs % 2];
    const length = sum(joints.map(({ count }) => count)) * this.lanes;
    let next = space.reserve(8 * length);
    this.#cells = { address: next, length };
    this.address = space.put(
      Uint32Array.from(joints, ({ count }) => (next += 8 * count * this.lanes) - 8 * count * this.lanes),
    );
  }

  #exchange(lines: Float64Array, intoLines: boolean): Float64Array {
    const cells = this.#space.doubles(this.#cells.address, this.#cells.length), outputs = this.#outputs;
    if (!intoLines) cells.fill(0);
    let at = 0;
    for (const { count, members, places } of this.#joints) {
      for (let code = 0; code < count; code++, at += this.lanes) {
        for (let m = 0; m < members; m++) {
          const line = places[code * members + m] * outputs;
          if (intoLines) { for (let k = 0; k < outputs; k++) lines[line + k] += cells[at + k]; }
          else for (let k = 0; k < outputs; k++) cells[at + k] += lines[line + k];
        }
      }
    }
    return cells;
  }

  /** Sets each combination's line to the sum of its members' lines. */
  write(lines: Float64Array): void {
    this.#exchange(lines, false);
  }

  /** Adds each combination's line to its members' lines, and leaves the tables zero. */
  drainInto(lines: Float64Array): Float64Array {
    this.#exchange(lines, true).fill(0);
    return lines;
  }
}
