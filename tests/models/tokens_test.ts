import assert from "node:assert/strict";
import * as fc from "fast-check";
import { tokenise } from "classlab";
import { TokenTable } from "../../lib/recipe/tokens.ts";
import { SEEDED } from "../support/helpers.ts";

const PIECES = [..."aB9 \n\t.'’-=ΣΟİß\u0301\u0338\u00a0日本語ก😀ﬁ", "don't", "word "];

Deno.test("a text's words are those of its tokens, however often those repeat", () => {
  const texts = fc.array(fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 60, size: "max" }), {
    size: "large",
  });
  fc.assert(
    fc.property(texts, (texts) => {
      const vocabulary = [];
      const table = new TokenTable((word) => vocabulary.push(word) - 1);
      for (const text of [...texts, ...texts]) {
        const words = [];
        table.forEachWord(text, (place) => words.push(vocabulary[place]));
        assert.deepEqual(words, tokenise(text));
      }
    }),
    SEEDED,
  );
});
