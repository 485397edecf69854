// Compiles lib/math/kernels/assembly/ into lib/math/kernels/binary.ts. With --check, fails if that file is not what the source gives.
// The compiler is 100 MB, and every task would fetch it if it were in the lock file.
// deno-lint-ignore no-import-prefix
import asc from "npm:assemblyscript@0.28.20/asc";
import { Buffer } from "node:buffer";

const TARGET = "lib/math/kernels/binary.ts";
const FLAGS = "-O3 --enable simd --runtime stub --noAssert --initialMemory 1 --use abort= --outFile kernels.wasm";

let binary: Uint8Array | undefined;
const { error, stderr } = await asc.main(["lib/math/kernels/assembly/index.ts", ...FLAGS.split(" ")], {
  // The sources import "./x.ts", as Deno's formatter and linter expect. The compiler would take that for a second module.
  readFile: (name: string) =>
    Deno.readTextFile(name).then((source) => source.replace(/(from "[^"]+)\.ts"/g, '$1"'), () => null),
  writeFile: (_name: string, contents: Uint8Array | string) => void (binary = contents as Uint8Array),
});
if (error || !binary) throw new Error(stderr.toString());

const text =
  `// Generated from assembly/ by \`deno task kernels\`. Text loads the same way in every runtime and package.
export const WASM_BASE64: string = "${Buffer.from(binary).toString("base64")}";
`;
if (!Deno.args.includes("--check")) await Deno.writeTextFile(TARGET, text);
else if (text !== await Deno.readTextFile(TARGET)) throw new Error(`${TARGET} is stale. Run: deno task kernels`);
console.log(`${TARGET} matches assembly/ (${binary.length} bytes).`);
