/** Runs `work` and then `finish`: at once, or when the promise that `work` returns has settled. */
export function andFinally<T>(work: () => T, finish: () => void): T {
  let result: T | undefined;
  try {
    result = work();
    return result instanceof Promise ? result.finally(finish) as T : result;
  } finally {
    if (!(result instanceof Promise)) finish();
  }
}
