// Date patterns whose library loads on first use, so that only those who have unusual dates wait for it.
import { host } from "../core/host.ts";
import type { DateLibrary } from "../schema/notation/date_library.ts";
import { DatePattern } from "../schema/notation/date_pattern.ts";

export function loadDateLibrary(): DateLibrary {
  const { parse } = host.requirePackage("date-fns/parse") as DateLibrary;
  const { UTCDateMini } = host.requirePackage("@date-fns/utc/date/mini") as DateLibrary;
  return { parse, UTCDateMini };
}

export function datePattern(text: string): DatePattern {
  return new DatePattern(text, loadDateLibrary);
}
