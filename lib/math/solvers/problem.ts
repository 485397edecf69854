// What a solver knows of the function that it minimises. The methods are generators, so that they can pass a
// `Request`, such as one for a pass over the rows, up to whoever runs the solver.

/** A function's value and gradient at `x`. */
export interface Point {
  readonly x: Float64Array;
  readonly value: number;
  readonly gradient: Float64Array;
}

/** Multiplies by the inverse of a Hessian, or of an approximation to it. */
export type Preconditioner = (gradient: Float64Array) => Float64Array;

export interface Problem<Request> {
  at(x: Float64Array): Generator<Request, Point>;
  /** From the true Hessian, which costs much more than `at`. The `held` unknowns will not move. */
  inverseHessian(x: Float64Array, held?: readonly number[]): Generator<Request, Preconditioner>;
  /** Is told of each step, and answers whether to end there. */
  afterStep?(iteration: number, from: Point, to: Point): Generator<Request, boolean>;
  /** For a function whose minimum may lie at infinity: the gain that is too small to go far for. */
  readonly negligibleGain?: number;
}
