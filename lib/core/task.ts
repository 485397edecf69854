// Work that is written once, and runs synchronously on a table or asynchronously on a stream.

/**
 * A generator that yields a promise whenever it has to wait. Whatever else it yields is for those who step through it.
 * @internal
 */
export type Task<T> = Generator<unknown, T, unknown>;

/** A task's `await`. */
export function* waitFor<T>(value: T | Promise<T>): Task<T> {
  return value instanceof Promise ? (yield value) as T : value;
}

/** Runs a task that never has to wait. */
export function runSync<T>(task: Task<T>): T {
  let next = task.next();
  while (!next.done) next = task.next();
  return next.value;
}

export async function runAsync<T>(task: Task<T>): Promise<T> {
  let next = task.next();
  while (!next.done) {
    next = next.value instanceof Promise
      ? await next.value.then((result) => task.next(result), (error) => task.throw(error))
      : task.next();
  }
  return next.value;
}

/** The same task, which yields only what it waits for. */
export function* withoutUpdates<T>(task: Task<T>): Task<T> {
  let next = task.next();
  while (!next.done) {
    let reply: unknown;
    try {
      reply = next.value instanceof Promise ? yield next.value : undefined;
    } catch (error) {
      next = task.throw(error);
      continue;
    }
    next = task.next(reply);
  }
  return next.value;
}

export function isGenerator(value: unknown): value is Generator<unknown> {
  return Object.prototype.toString.call(value) === "[object Generator]";
}
