// Cleaning up when a signal ends the process.
import process from "node:process";

/** The signals that end a process, with the exit status that a shell gives each. */
const ENDING_SIGNALS = { SIGINT: 130, ...process.platform === "win32" ? {} : { SIGHUP: 129, SIGTERM: 143 } };

/** Has `cleanUp` run if a signal ends the process, until the function that it returns is called. */
export function beforeEnding(cleanUp: () => void): () => void {
  const stoppers = Object.entries(ENDING_SIGNALS).map(([signal, status]) => {
    const end = (): void => {
      // A program with a listener of its own decides for itself whether to end.
      if (process.listeners(signal as "SIGINT").every((listener) => "endsProcess" in listener)) process.exit(status);
    };
    process.on(signal, Object.assign(end, { endsProcess: true }));
    return () => process.off(signal, end);
  });
  process.on("exit", cleanUp);
  return () => {
    for (const stop of stoppers) stop();
    process.off("exit", cleanUp);
  };
}
