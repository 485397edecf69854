// Lists as they are typed, such as A,B or A:B,C:D, whose items may themselves hold commas and colons.

/**
 * The items between commas. A piece that is no item is joined with those after it until it is one, and `\,` never ends
 * an item. If there is no such way, they are the plain pieces.
 */
export function splitList(text: string, isItem: (text: string) => unknown = () => true): string[] {
  const pieces = text.split(/(?<!\\),/).map((piece) => piece.replaceAll("\\,", ","));
  // For each piece, the items from there to the end, if it can start any.
  const itemsFrom: (string[] | undefined)[] = [];
  itemsFrom[pieces.length] = [];
  for (let start = pieces.length - 1; start >= 0; start--) {
    for (let end = start + 1; end <= pieces.length && !itemsFrom[start]; end++) {
      const item = pieces.slice(start, end).join(",");
      if (itemsFrom[end] && isItem(item)) itemsFrom[start] = [item, ...itemsFrom[end]!];
    }
  }
  return itemsFrom[0] ?? pieces;
}

/** The two sides of the first separator that `accepts` them. */
function splitInTwo(
  text: string,
  separator: string,
  accepts: (left: string, right: string) => unknown,
): [string, string] | undefined {
  for (let at = text.indexOf(separator); at >= 0; at = text.indexOf(separator, at + 1)) {
    const sides: [string, string] = [text.slice(0, at), text.slice(at + 1)];
    if (sides[0] && sides[1] && accepts(...sides)) return sides;
  }
  return undefined;
}

/** A list of items that have two sides each. Failing sides that are accepted, any will do, for a message to name. */
export function splitPairs(
  text: string,
  separator: string,
  accepts: (left: string, right: string) => unknown,
): [string, string][] | undefined {
  for (const test of [accepts, () => true]) {
    const pairs = splitList(text, (item) => splitInTwo(item, separator, test)).map((item) =>
      splitInTwo(item, separator, test)
    );
    if (!pairs.includes(undefined)) return pairs as [string, string][];
  }
  return undefined;
}
