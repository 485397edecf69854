// Date patterns whose library loads on first use, so that only those who have unusual dates wait for it.
import { requirePackage } from "../core/packages.ts";
import type { DateLibrary } from "../schema/notation/date_library.ts";
import { DatePattern } from "../schema/notation/date_pattern.ts";

export function loadDateLibrary(): DateLibrary {
  const { parse } = requirePackage<DateLibrary>("date-fns/parse");
  const { utc } = requirePackage<DateLibrary>("@date-fns/utc");
  return { parse, utc };
}

export function datePattern(text: string): DatePattern {
  return new DatePattern(text, loadDateLibrary);
}
