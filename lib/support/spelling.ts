/** A name without its case, its padding and the choice of composed or decomposed accents. */
export function fold(name: string): string {
  return name.trim().normalize("NFC").toLowerCase();
}

/**
 * A function from a name to its place in `known`, or -1. A name that differs from exactly one known spelling only by
 * case, padding or the encoding of accents is that one.
 */
export function finder(known: readonly string[]): (name: string) => number {
  const exact = new Map<string, number>();
  known.forEach((name, index) => exact.set(name, index));
  let folded: Map<string, number> | undefined;
  return (name) => {
    const index = exact.get(name);
    if (index !== undefined) return index;
    folded ??= known.reduce((map, other, at) => map.set(fold(other), map.has(fold(other)) ? -1 : at), new Map());
    return folded.get(fold(name)) ?? -1;
  };
}
