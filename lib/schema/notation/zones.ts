// Time zones by name. Where an abbreviation has several meanings, it has the one that Weka gives it.

const HOURS_EAST: readonly (readonly [hours: number, names: string])[] = [
  [-11, "SST"],
  [-10, "HST HAST"],
  [-9, "AKST HADT"],
  [-8, "PST AKDT"],
  [-7, "MST PDT"],
  [-6, "CST MDT"],
  [-5, "EST CDT COT PET ECT"],
  [-4, "AST EDT CLT BOT VET"],
  [-3.5, "NST"],
  [-3, "ADT ART BRT CLST UYT"],
  [-2.5, "NDT"],
  [0, "Z UT UTC GMT WET"],
  [1, "CET MET BST WEST WAT"],
  [2, "CEST MEST EET CAT SAST IST"],
  [3, "EEST EAT MSK TRT IDT"],
  [3.5, "IRST"],
  [4, "GST"],
  [4.5, "AFT"],
  [5, "PKT"],
  [5.75, "NPT"],
  [6, "BDT"],
  [7, "ICT WIB"],
  [8, "HKT SGT MYT AWST"],
  [9, "JST KST"],
  [9.5, "ACST"],
  [10, "AEST"],
  [10.5, "ACDT"],
  [11, "AEDT"],
  [12, "NZST FJT"],
  [13, "NZDT"],
];

let abbreviations: Map<string, number> | undefined;
let fullNames: Map<string, number> | undefined;

/** The runtime knows full names only by zone and date, so every zone is asked in winter and in summer. */
function collectFullNames(): Map<string, number> {
  const names = new Map([["COORDINATED UNIVERSAL TIME", 0]]);
  for (const timeZone of Intl.supportedValuesOf("timeZone")) {
    const styles = (["long", "longOffset"] as const).map((timeZoneName) =>
      new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName })
    );
    for (const time of [Date.UTC(2025, 0, 15), Date.UTC(2025, 6, 15)]) {
      const [name, offset] = styles.map((style) => style.formatToParts(time).at(-1)!.value.toUpperCase());
      const [hours = 0, minutes = 0] = offset.match(/\d+/g)?.map(Number) ?? [];
      if (!names.has(name)) names.set(name, (offset.includes("+") ? 1 : -1) * (60 * hours + minutes));
    }
  }
  return names;
}

/** The minutes by which a zone such as "PST" or "Pacific Standard Time" is ahead of UTC. */
export function zoneOffset(name: string): number | undefined {
  if (name.includes(" ")) return (fullNames ??= collectFullNames()).get(name.toUpperCase());
  abbreviations ??= new Map(HOURS_EAST.flatMap(([hours, names]) => names.split(" ").map((each) => [each, 60 * hours])));
  return abbreviations.get(name.toUpperCase());
}
