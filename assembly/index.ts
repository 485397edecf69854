// AssemblyScript, compiled by `deno task kernels`. All memory is laid out by the TypeScript callers.
export { addProducts, addSquares, cholesky, multiply, scaleBy, standardise } from "./dense.ts";
export { addByCode, addLookups } from "./codes.ts";
export { addEntries } from "./sparse.ts";
export { sigmoidResiduals, softmaxResiduals } from "./loss.ts";
export { addSpelling, findSpelling, parseNumber, scanRows, setUpScanner } from "./scanner.ts";
