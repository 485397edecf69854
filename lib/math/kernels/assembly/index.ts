// AssemblyScript, compiled by `deno task kernels`. All memory is laid out by the TypeScript callers.
export { addProducts, addSquares, cholesky, invertFactor, multiply, scaleBy, standardise } from "./dense.ts";
export { addWeighted, weightedDot } from "./columns.ts";
export { addByCode, addLookups } from "./codes.ts";
export { addEntryProducts, addGrid, dropZeroEntries, locate } from "./grids.ts";
export { addByWord, addWordScores } from "./sparse.ts";
export { squaredDistances } from "./quadratic.ts";
export { sigmoidResiduals, softmaxResiduals } from "./loss.ts";
export { addSpelling, findSpelling, parseNumber, scanRows, setUpScanner } from "./scanner.ts";
export { emptyBareNa, fetchColumns, setDialect, splitRecords } from "./csv.ts";
export { countCodes, fillSlots, findTexts, joinCells, joinEntries, setTextStore, textStoreEnd } from "./spellings.ts";
export { findShapes } from "./shapes.ts";
// Exported only so that the compiler leaves each a function of its own, whose loop keeps its values in registers.
export { findKnownTexts } from "./spellings.ts";
export { findKnownShapes, joinKnownDigits } from "./shapes.ts";
