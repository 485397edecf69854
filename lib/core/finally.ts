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

/** Runs `work`, and changes any error that it throws, or that its promise is rejected with. */
export function withErrors<T>(work: () => T, change: (error: unknown) => unknown): T {
  try {
    const result = work();
    return result instanceof Promise ? result.catch((error) => Promise.reject(change(error))) as T : result;
  } catch (error) {
    throw change(error);
  }
}
