/** A name without its case, its padding and the choice of composed or decomposed accents. */
export function foldCase(name: string): string {
  return name.trim().normalize("NFC").toLowerCase();
}

/** A label with plain spacing and letters, and without a last full stop: " >50K." is ">50K". */
export function normalisedLabel(label: string): string {
  return label.normalize("NFKC").trim().replace(/\s+/g, " ").replace(/(?<=\p{L})\.$/u, "");
}

/** The same without its case. */
export function looseSpelling(label: string): string {
  return normalisedLabel(label).toLowerCase();
}

/**
 * A function from a name to its place in `known`, or -1. A name that differs from exactly one known spelling only by
 * case, padding or the encoding of accents, or by whatever else `loosen` takes away, is that one.
 */
export function finder(
  known: readonly string[],
  loosen: (name: string) => string = foldCase,
): (name: string) => number {
  const exact = new Map<string, number>();
  known.forEach((name, index) => exact.set(name, index));
  let folded: Map<string, number> | undefined;
  return (name) => {
    const index = exact.get(name);
    if (index !== undefined) return index;
    folded ??= known.reduce((map, other, at) => map.set(loosen(other), map.has(loosen(other)) ? -1 : at), new Map());
    return folded.get(loosen(name)) ?? -1;
  };
}
