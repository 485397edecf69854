import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve, sep } from "node:path";
import process from "node:process";
import { is } from "../../core/options.ts";
import type { Reporter } from "../../core/reporter.ts";
import { distinctNames, printable } from "../../core/text.ts";
import { DEFAULT_SEED } from "../../data/splits.ts";
import { escapeHtml, toHtml, toPage } from "../../view/html.ts";
import { toPlainText } from "../../view/plain_text.ts";
import type { LabKind } from "../check/algorithms.ts";
import { A_LAB_KIND, checkFolders, DEFAULT_TIMEOUT, type Submission } from "../check/check.ts";
import type { Diagnoses, Diagnosis } from "../check/diagnosis.ts";
import { replaceFiles } from "../replace.ts";
import { type Call, type Command, optionValue } from "./arguments.ts";
import { print, tell } from "./output.ts";
import { homePath, typedPath } from "./places.ts";

/** A name for each folder's own files: its last parts, as far back as tells them apart. */
function shortNames(submissions: readonly Submission[]): string[] {
  const parts = submissions.map(({ path }) => resolve(path).split(sep));
  const namesOf = (depth: number): string[] =>
    parts.map((each) => each.slice(-depth).join("-").replace(/[^\p{L}\p{N}_-]+/gu, "_").slice(-80));
  const depth = [1, 2, 3].find((each) => new Set(namesOf(each)).size === parts.length) ?? 1;
  return distinctNames(["index", ...namesOf(depth)]).slice(1);
}

/** By default under output/, unless that is inside a folder that is being checked, which must stay as it was. */
function examplesFolder(call: Call, submissions: readonly Submission[]): string {
  if (call.has("out")) return typedPath(call.text("out")!);
  const usual = homePath(join("output", "check"));
  const isInside = submissions.some(({ path }) => `${resolve(usual)}${sep}`.startsWith(resolve(path) + sep));
  return isInside ? mkdtempSync(join(tmpdir(), "classlab-examples-")) : usual;
}

/** In a folder, an index and a page for each submission. As one .html file, all of that on one page. */
function reportPages(
  report: string,
  diagnoses: Diagnoses,
  names: readonly string[],
  places: readonly string[],
): [string, string][] {
  const table = toHtml(diagnoses.table.view());
  const sections = diagnoses.map((diagnosis, i) => diagnosis.html(places[i]));
  if (/\.html?$/i.test(report)) {
    return [[report, toPage(basename(report), [...diagnoses.length > 1 ? [table] : [], ...sections].join("<hr>"))]];
  }
  const links = names.map((name, i) =>
    `<li><a href="${encodeURIComponent(name)}.html">${escapeHtml(diagnoses[i].folder)}</a></li>`
  );
  return [
    [join(report, "index.html"), toPage("Checked programs", `${table}<ul>${links.join("")}</ul>`)],
    ...names.map((
      name,
      i,
    ): [string, string] => [join(report, `${name}.html`), toPage(diagnoses[i].folder, sections[i])]),
  ];
}

async function run(call: Call, reporter: Reporter): Promise<void> {
  const kind = optionValue("the model", call.operands[0], A_LAB_KIND) as LabKind;
  const submissions = call.operands.slice(1).map((folder) => ({ folder, path: typedPath(folder) }));
  const options = {
    run: call.text("run"),
    seed: call.number("seed", is.whole),
    timeout: call.number("timeout", is.positive),
  };
  const report = call.text("report");
  let done = 0;
  const tellOf = ({ folder, verdict }: Diagnosis): void => {
    reporter.clearProgress();
    if (submissions.length > 1) tell(`${++done} of ${submissions.length}: ${folder}, ${verdict}`);
  };
  const diagnoses = await reporter.during("Checking", () => checkFolders(kind, submissions, options, reporter, tellOf));

  const names = shortNames(submissions);
  const hasExamples = diagnoses.some(({ files }) => Object.keys(files).length > 0);
  const out = hasExamples ? examplesFolder(call, submissions) : "";
  const places = names.map((name) => join(out, kind.toUpperCase(), name));
  await replaceFiles(async (write) => {
    for (const [i, { files }] of diagnoses.entries()) {
      for (const [name, text] of Object.entries(files)) await write(join(places[i], name), text);
    }
    for (const [path, page] of report ? reportPages(typedPath(report), diagnoses, names, places) : []) {
      await write(path, page);
    }
  });

  if (diagnoses.some(({ verdict }) => verdict !== "correct")) process.exitCode = 1;
  if (call.has("json")) return await print(`${printable(JSON.stringify(diagnoses))}\n`);
  if (diagnoses.length === 1) return await print(`${toPlainText(diagnoses[0].view(places[0]))}\n`);
  await print(`${diagnoses}\n`);
  if (hasExamples) {
    tell(
      `The examples are in ${join(out, kind.toUpperCase())}.${
        report ? "" : " For the working, add --report DIR, or check one folder alone."
      }`,
    );
  }
}

export const CHECK: Command = {
  summary: "Run students' programs of the lab, and name their slips",
  operands: ["nb|lr", "FOLDER..."],
  notes: ["A folder has run_NB.py or run_LR.py. It is run on a copy, but with all your rights: this is no sandbox."],
  flags: {
    run: ["COMMAND", "how to start the program; the dataset's name and any eta are put after it"],
    seed: ["N", `makes other datasets (${DEFAULT_SEED})`],
    timeout: ["SECONDS", `the limit on one run (${DEFAULT_TIMEOUT})`],
    report: ["DIR", "write a page for each folder; or FILE.html, for all on one page"],
    out: ["DIR", "where the examples go, instead of output/check/"],
    json: [undefined, "print the diagnoses as JSON"],
  },
  run,
};
