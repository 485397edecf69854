import { readFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { ArgumentError, ClasslabError, explainedIfMemory } from "../../core/errors.ts";
import { setHost } from "../../core/host.ts";
import { consoleReporter } from "../../core/job.ts";
import { quote, shellWord } from "../../core/text.ts";
import { CATALOGUE } from "../../models/catalogue.ts";
import { NODE_HOST } from "../host.ts";
import { packageRoot } from "../packages.ts";
import { A_THREAD_COUNT, setThreads, withWorkers } from "../workers/pool.ts";
import { Call, type Command } from "./arguments.ts";
import { modelCommand } from "./model_command.ts";
import { print, ReaderGone, tell } from "./output.ts";
import { IN_CHECKOUT } from "./places.ts";

/** Each is loaded when it is wanted, to keep the lab's runs quick to start. */
const COMMANDS = new Map<string, () => Command | Promise<Command>>([
  ...[...CATALOGUE].map(([name, load]) => [name, async () => modelCommand(await load())] as const),
  ["compare", async () => (await import("./compare_command.ts")).COMPARE],
  ["predict", async () => (await import("./predict_command.ts")).PREDICT],
  ["review", async () => (await import("./review_command.ts")).REVIEW],
  ["sql", async () => (await import("./sql_command.ts")).SQL],
  ["check", async () => (await import("./check_command.ts")).CHECK],
  ["jupyter", async () => (await import("./jupyter/commands.ts")).JUPYTER],
  ["kernel", async () => (await import("./jupyter/commands.ts")).KERNEL],
]);

const PROGRAM = IN_CHECKOUT ? "deno task" : "classlab";

function columns(pairs: readonly (readonly [string, string])[]): string[] {
  const width = Math.max(...pairs.map(([left]) => left.length));
  return pairs.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`);
}

function usage(name: string, { operands, notes = [], flags }: Command, whole: boolean): string {
  const options = columns(Object.entries(flags).map(([flag, [value, help]]) => [`--${flag} ${value ?? ""}`, help]));
  const line = [`Usage: ${PROGRAM} ${name}`, ...operands, ...options.length ? ["[options]"] : []].join(" ");
  return [
    line,
    ...notes.map((note) => `  ${note}`),
    ...!options.length ? [] : whole ? ["", ...options] : ["  --help lists the options."],
  ].join("\n");
}

async function overview(): Promise<string> {
  const commands = await Promise.all([...COMMANDS].map(async ([name, load]) => [name, await load()] as const));
  const lines = columns(commands.map(([name, { operands, summary }]) => [[name, ...operands].join(" "), summary]));
  return [
    `Usage: ${PROGRAM} COMMAND [options]`,
    "",
    ...lines,
    "",
    "COMMAND --help lists its options. --version prints the version.",
  ].join("\n");
}

async function dispatch(name: string | undefined, command: Command | undefined, args: string[]): Promise<void> {
  const wantsHelp = [name, ...args].some((arg) => arg === "--help" || arg === "-h") || name === "help";
  if (wantsHelp) {
    return print(`${command ? `${command.summary}.\n\n${usage(name!, command, true)}` : await overview()}\n`);
  }
  if (name === "--version") {
    return print(`classlab ${JSON.parse(readFileSync(join(packageRoot(), "deno.json"), "utf8")).version}\n`);
  }
  if (!command) {
    throw new ArgumentError(name === undefined ? "no command is given." : `unknown command ${quote(name)}.`);
  }
  const call = new Call(command, args);
  setThreads(call.number("threads", A_THREAD_COUNT));
  await withWorkers(() => command.run(call, consoleReporter()));
}

/** Runs one call of the command line. The exit status is 2 for a wrong call and 1 for bad data. */
export async function main(): Promise<void> {
  const [name, ...args] = process.argv.slice(2);
  setHost(NODE_HOST);
  process.stdout.on("error", () => {}); // `print` hears of it too, and says it better.
  const command = await COMMANDS.get(name)?.();
  try {
    await dispatch(name, command, args);
  } catch (thrown) {
    const error = explainedIfMemory(thrown);
    if (error instanceof ReaderGone) return;
    if (!(error instanceof ClasslabError)) throw error;
    for (const line of `Error: ${error.message}`.split("\n")) tell(line);
    if (error.settlingFlags) {
      const words = [name, ...args, ...error.settlingFlags].map(shellWord);
      tell(`If the first answers are right, run:`);
      tell(`  ${PROGRAM} ${words.join(" ")}`);
    }
    if (error instanceof ArgumentError) console.error(command ? usage(name, command, false) : await overview());
    process.exitCode = error instanceof ArgumentError ? 2 : 1;
  }
}
