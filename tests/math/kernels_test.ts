// Each arithmetic kernel against a plain loop. The readers' kernels are held to plain code in tests/formats.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { seededRandom } from "classlab";
import { Workspace } from "../../lib/math/kernels/workspace.ts";
import { dot, range, sum } from "../../lib/math/vectors.ts";
import { assertClose, SEEDED } from "../support/helpers.ts";

const PITCH = 48;
const STRIDE = 8 * PITCH;

/** Runs a check on panels of many shapes. `rows` is a multiple of 8, and `some` any number up to it. */
function kernelTest(name, check) {
  const shapes = fc.record({
    rows: fc.constantFrom(8, 16, 40),
    count: fc.integer({ min: 1, max: 9 }),
    outputs: fc.integer({ min: 1, max: 9 }),
    seed: fc.nat(),
  });
  Deno.test(`the kernel ${name} is the plain loop`, () =>
    fc.assert(
      fc.property(shapes, (shape) =>
        Workspace.borrow((space) => {
          const { normal, uniform } = seededRandom(shape.seed);
          const below = (limit) => Math.floor(uniform() * limit);
          const matrix = (height, width, cell = normal) => range(height).map(() => range(width).map(() => cell()));
          const put = (lines) => space.put(Float64Array.from(lines.flat()));
          const putPanel = (columns) => put(columns.map((column) => range(PITCH).map((i) => column[i] ?? 0)));
          const get = (address, height, width, pitch = width) =>
            range(height).map((i) => [...space.doubles(address + 8 * i * pitch, width)]);
          const tools = { space, kernels: space.kernels, normal, uniform, below, matrix, put, putPanel, get };
          check({ ...shape, ...tools, some: 1 + below(shape.rows) });
        })),
      SEEDED,
    ));
}

kernelTest("standardise", ({ kernels, rows, matrix, normal, below, put, get }) => {
  const [x] = matrix(1, rows, () => [NaN, 1e300][below(8)] ?? normal());
  const at = put([x]);
  assert.equal(kernels.standardise(at, rows, 2, 3, -7), 0);
  assertClose(get(at, 1, rows)[0], x.map((cell) => Number.isNaN(cell) ? -7 : Math.min(1e100, (cell - 2) * 3)), 1e-15);
  assert.equal(kernels.standardise(put([x.with(below(rows), -Infinity)]), rows, 2, 3, 0), 1);
});

kernelTest("scaleBy", ({ kernels, rows, count, matrix, putPanel, get }) => {
  const [factor, ...x] = matrix(count + 1, rows);
  const out = putPanel(x);
  kernels.scaleBy(out, putPanel(x), count, putPanel([factor]), rows, STRIDE);
  assert.deepEqual(get(out, count, rows, PITCH), x.map((column) => column.map((cell, i) => cell * factor[i])));
});

kernelTest("multiply", ({ kernels, rows, count, outputs, matrix, put, putPanel, get }) => {
  const [start, x, w] = [matrix(outputs, rows), matrix(count, rows), matrix(count, outputs)];
  const out = putPanel(start);
  kernels.multiply(out, outputs, putPanel(x), count, put(w), rows, STRIDE);
  const expected = start.map((column, k) => column.map((cell, i) => cell + sum(x.map((own, j) => own[i] * w[j][k]))));
  assertClose(get(out, outputs, rows, PITCH), expected, 1e-13);
});

kernelTest("addSquares", ({ kernels, rows, count, outputs, matrix, normal, below, put, putPanel, get }) => {
  const x = matrix(count, rows, () => below(30) ? normal() : NaN);
  const [start, gaussians] = [matrix(outputs, rows), matrix(count * outputs, 3)];
  const out = putPanel(start);
  kernels.addSquares(out, outputs, putPanel(x), count, put(gaussians), rows, STRIDE);
  const term = (z, [mean, curvature, peak]) => Number.isNaN(z) ? 0 : peak + curvature * (z - mean) ** 2;
  const expected = start.map((column, k) =>
    column.map((cell, i) => cell + sum(x.map((own, j) => term(own[i], gaussians[j * outputs + k]))))
  );
  assertClose(get(out, outputs, rows, PITCH), expected, 1e-13);
});

kernelTest("addProducts", ({ kernels, rows, count, outputs, matrix, put, putPanel, get }) => {
  const [a, b, start] = [matrix(count, rows), matrix(outputs, rows), matrix(count, outputs)];
  const out = put(start);
  kernels.addProducts(out, putPanel(a), count, putPanel(b), outputs, rows, STRIDE, false);
  assertClose(get(out, count, outputs), start.map((line, i) => line.map((cell, j) => cell + dot(a[i], b[j]))), 1e-13);

  const square = put(matrix(count, count, () => 0));
  kernels.addProducts(square, putPanel(a), count, putPanel(a), count, rows, STRIDE, true);
  const lower = get(square, count, count).map((line, i) => line.slice(0, i + 1));
  assertClose(lower, a.map((own, i) => a.slice(0, i + 1).map((other) => dot(own, other))), 1e-13);
});

kernelTest("cholesky", ({ kernels, count, matrix, normal, uniform, below, put, get }) => {
  const lower = range(count).map((i) => range(count).map((j) => j < i ? normal() / 2 : j === i ? 1 + uniform() : 0));
  const at = put(matrix(count, count).map((line, i) => line.map((_, j) => dot(lower[i], lower[j]))));
  const middle = below(count);
  kernels.cholesky(at, count, 0, middle, 1e-13);
  kernels.cholesky(at, count, middle, count, 1e-13);
  assertClose(get(at, count, count).map((line, i) => line.map((cell, j) => j > i ? 0 : cell)), lower, 1e-10);
});

for (const [CodeArray, size] of [[Uint8Array, 1], [Uint32Array, 4]]) {
  kernelTest(
    `for codes of ${size} bytes`,
    ({ space, kernels, some, count, outputs, matrix, below, put, putPanel, get }) => {
      const lanes = outputs + outputs % 2;
      const [panel, codes] = [matrix(lanes, some), matrix(count, PITCH, () => below(5))];
      const tables = range(count).map(() => matrix(5, lanes));
      const addresses = tables.map(put);
      const rest = [
        space.put(CodeArray.from(codes.flat())),
        space.put(Uint32Array.from(addresses)),
        count,
        some,
        STRIDE,
        size,
      ];

      const out = putPanel(panel);
      kernels.addLookups(out, lanes, ...rest);
      const lookedUp = (k, i) => sum(tables.map((table, j) => table[codes[j][i]][k]));
      assertClose(
        get(out, lanes, some, PITCH),
        panel.map((column, k) => column.map((cell, i) => cell + lookedUp(k, i))),
        1e-13,
      );

      kernels.addByCode(putPanel(panel), lanes, ...rest);
      tables.forEach((table, j) =>
        panel.forEach((column, k) => column.forEach((cell, i) => table[codes[j][i]][k] += cell))
      );
      assertClose(addresses.map((address) => get(address, 5, lanes)), tables, 1e-13);
    },
  );
}

kernelTest(
  "addWordScores and addByWord",
  ({ space, kernels, rows, count, matrix, normal, below, put, putPanel, get }) => {
    const lanes = 2 + 2 * below(16);
    const documents = range(rows).map(() => range(below(6)).map(() => ({ word: below(count), times: normal() })));
    const starts = range(rows + 1).map((row) => 7 + documents.slice(0, row).flat().length);
    const entries = documents.flat();
    for (const name of ["addWordScores", "addByWord"]) {
      const [panel, table] = [matrix(lanes, rows), matrix(count, lanes)];
      const [panelAt, tableAt] = [putPanel(panel), put(table)];
      const places = [starts, entries.map(({ word }) => word)].map((cells) => space.put(Uint32Array.from(cells)));
      kernels[name](panelAt, lanes, tableAt, ...places, put([entries.map(({ times }) => times)]), rows, STRIDE);
      documents.forEach((own, row) => {
        for (const { word, times } of own) {
          for (const k of range(lanes)) {
            if (name === "addByWord") table[word][k] += times * panel[k][row];
            else panel[k][row] += times * table[word][k];
          }
        }
      });
      assertClose([get(panelAt, lanes, rows, PITCH), get(tableAt, count, lanes)], [panel, table], 1e-13);
    }
  },
);

kernelTest("sigmoidResiduals", ({ kernels, some, matrix, normal, uniform, below, putPanel, get }) => {
  const [[z], [classes]] = [matrix(1, some, () => 10 * normal()), matrix(1, some, () => below(3))];
  for (const weights of [undefined, matrix(1, some, uniform)[0]]) {
    const at = putPanel([z]);
    const found = kernels.sigmoidResiduals(
      at,
      2,
      putPanel([classes]),
      weights ? putPanel([weights]) : 0,
      putPanel([[], []]),
      some,
      STRIDE,
    );
    const weighed = (each) => z.map((score, i) => (weights?.[i] ?? 1) * each(score, classes[i] === 2 ? 1 : 0));
    assertClose(get(at, 1, some)[0], weighed((score, y) => y - 1 / (1 + Math.exp(-score))), 1e-14);
    assertClose(found, sum(weighed((score, y) => y * score - Math.log(1 + Math.exp(score)))), 1e-12);
  }
});

kernelTest("softmaxResiduals", ({ kernels, some, outputs, matrix, normal, uniform, below, putPanel, get }) => {
  const [z, [classes]] = [matrix(outputs, some, () => 10 * normal()), matrix(1, some, () => below(outputs))];
  const p = (k, i) => Math.exp(z[k][i]) / sum(z.map((column) => Math.exp(column[i])));
  for (const weights of [undefined, matrix(1, some, uniform)[0]]) {
    const at = putPanel(z);
    const found = kernels.softmaxResiduals(
      at,
      outputs,
      putPanel([classes]),
      weights ? putPanel([weights]) : 0,
      putPanel([[], []]),
      some,
      STRIDE,
    );
    const residuals = range(outputs).map((k) => classes.map((own, i) => (weights?.[i] ?? 1) * ((own === k) - p(k, i))));
    assertClose(get(at, outputs, some, PITCH), residuals, 1e-14);
    assertClose(found, sum(classes.map((own, i) => (weights?.[i] ?? 1) * Math.log(p(own, i)))), 1e-12);
  }
});
