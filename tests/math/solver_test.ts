import assert from "node:assert/strict";
import { minimise } from "../../lib/math/solvers/minimise.ts";
import { assertClose } from "../support/helpers.ts";

/** Minimises a function of plain arrays, with no curvature to go by. */
function solve(value, gradient, start, { negligibleGain, ...plan } = {}) {
  const problem = {
    // deno-lint-ignore require-yield
    *at(x) {
      return { x, value: value(x), gradient: Float64Array.from(gradient(x)) };
    },
    negligibleGain,
  };
  const usual = {
    preconditioner: (g) => g,
    isPreconditionerSampled: false,
    stepsPerHessian: Infinity,
    tolerance: 1e-8,
    mostIterations: 500,
  };
  return minimise(problem, { ...usual, start: Float64Array.from(start), ...plan }).next().value;
}

const ROSENBROCK = [
  ([x, y]) => (1 - x) ** 2 + 100 * (y - x * x) ** 2,
  ([x, y]) => [-2 * (1 - x) - 400 * x * (y - x * x), 200 * (y - x * x)],
];

Deno.test("the solver finds the minimum of Rosenbrock's valley, or says that it ran out of steps", () => {
  const { x, ending } = solve(...ROSENBROCK, [0, 0]);
  assert.equal(ending, "converged");
  assertClose([...x], [1, 1], 1e-6);
  assert.equal(solve(...ROSENBROCK, [0, 0], { mostIterations: 3 }).ending, "iteration limit");
});

Deno.test("a line search that fails has not converged", () => {
  const wrongWay = solve(([x]) => (x - 3) ** 2 - 9, ([x]) => [-2 * (x - 3)], [0]);
  assert.deepEqual([wrongWay.ending, wrongWay.x[0]], ["stalled", 0]);
  assert.equal(solve(([x]) => x === 0 ? 1 : NaN, () => [1], [0]).ending, "stalled");
});

Deno.test("a minimum at infinity is named", () => {
  assert.equal(
    solve(([x]) => Math.exp(-x), ([x]) => [-Math.exp(-x)], [0], { negligibleGain: 1e-8 }).ending,
    "unbounded",
  );
});
