// Breaking text into lines that fit, before there is a page to measure it on.

/** A generous guess at a text's width in pixels, in a font of 12. */
export function textWidth(text: string): number {
  let width = 0;
  for (const character of text) {
    if (/[ijlt.,:;'!| ]/.test(character)) width += 3.6;
    else if (/[mwMW@%]/.test(character)) width += 11;
    else if (character > "\u2e7f") width += 14;
    else width += /[A-Z]/.test(character) ? 8.6 : 6.8;
  }
  return width;
}

/** Breaks `units` after blanks where it can, and elsewhere where it must. The lines together are the whole text. */
export function breakLines(units: readonly string[], widthOf: (unit: string) => number, most: number): string[] {
  const lines: string[] = [];
  let start = 0;
  let afterBlank = 0;
  let width = 0;
  units.forEach((unit, at) => {
    if (width + widthOf(unit) > most && unit !== " " && at > start) {
      const end = afterBlank > start ? afterBlank : at;
      lines.push(units.slice(start, end).join(""));
      width = units.slice(end, at).reduce((total, each) => total + widthOf(each), 0);
      start = end;
    }
    width += widthOf(unit);
    if (unit === " ") afterBlank = at + 1;
  });
  return [...lines, units.slice(start).join("")];
}

/** Plain text in lines of at most `most` pixels. */
export function wrapPixels(text: string, most: number): string[] {
  return breakLines([...text], textWidth, most);
}
