// Jobs that report to the terminal, or under the cell.
import { host } from "./host.ts";
import { currentKernel, liveOutput } from "./jupyter.ts";
import { Reporter, type ReporterOutput, warnOnConsole } from "./reporter.ts";
import { watchStop } from "./stop.ts";
import { printable } from "./text.ts";

function openProgressLine(): (line: string) => void {
  if (!currentKernel()) return host.showProgress;
  const output = liveOutput();
  return (line) => void output({ "text/plain": line });
}

export function consoleReporter(watch: ReporterOutput["watchStop"] = watchStop): Reporter {
  let showLine: ((line: string) => void) | undefined;
  return new Reporter({
    showWarning: warnOnConsole,
    watchStop: watch,
    showProgress(line): void {
      showLine ??= openProgressLine();
      showLine(printable(line));
    },
  });
}

/** Runs one of the library's calls with a reporter of its own. */
export function runJob<T>(label: string, work: (reporter: Reporter) => T): T {
  const reporter = consoleReporter();
  return reporter.during(label, () => work(reporter));
}

/** A reporter that shows nothing, for work whose warnings have been given already. It still hears Stop. */
export function silentReporter(): Reporter {
  return new Reporter({ watchStop });
}
