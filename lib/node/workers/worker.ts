// The program of a worker.
import { type MessagePort, parentPort, receiveMessageOnPort } from "node:worker_threads";
import { setHost } from "../../core/host.ts";
import { Reporter } from "../../core/reporter.ts";
import { waitForChange } from "../../core/shared_arrays.ts";
import { StoppedError } from "../../core/stop.ts";
import type { PieceRunner } from "../../core/workers.ts";
import { NODE_HOST } from "../host.ts";
import { JOBS } from "./jobs.ts";
import { type Channel, claimPieces, countUp, type Message, type Reply, type RunMessage, STATUS } from "./protocol.ts";
import { deserialise, post, serialise } from "./serialise.ts";

interface OpenJob {
  readonly runner: PieceRunner<unknown, unknown>;
  args: Record<string, unknown>;
  /** The pieces that this worker did in the last run. */
  lastTime: number[];
}

const jobs = new Map<number, OpenJob>();
/** That of the run in hand. */
let status: Int32Array | undefined;

/** Stop, or an error in the main thread, ends the run and with it the piece in hand. */
function checkNotOver(): void {
  if (status && Atomics.load(status, STATUS.isOver) === 1) throw new StoppedError();
}

function attempt({ runner, args }: OpenJob, piece: number): Reply["outcome"] {
  try {
    return { result: runner.run(args, piece) };
  } catch {
    return undefined;
  }
}

function runJob(message: RunMessage, port: MessagePort): void {
  const { run, keys, changes } = message;
  const job = jobs.get(message.job)!;
  const { args, lastTime } = job;
  job.args = Object.fromEntries(keys.map((key) => [key, key in changes ? changes[key] : args[key]]));
  job.lastTime = [];
  status = message.status;
  for (const piece of claimPieces(status, lastTime)) {
    post(port, serialise({ run, piece, outcome: attempt(job, piece) } satisfies Reply));
    job.lastTime.push(piece);
    countUp(status, STATUS.replies);
  }
  status = undefined;
}

async function openJob({ job, name, data }: Message & { kind: "open" }): Promise<void> {
  const makeRunner = await JOBS[name]();
  const runner = await makeRunner(data as never, new Reporter({ watchStop: () => checkNotOver }));
  jobs.set(job, { runner: runner as OpenJob["runner"], args: {}, lastTime: [] });
}

function closeJob(job: number): void {
  jobs.get(job)!.runner.close?.();
  jobs.delete(job);
}

async function serve({ port, messageCount }: Channel): Promise<void> {
  setHost({ ...NODE_HOST, workers: undefined });
  while (true) {
    const seen = Atomics.load(messageCount, 0);
    const received = receiveMessageOnPort(port);
    const message = received && deserialise<Message>(received.message);
    if (!message) waitForChange(messageCount, 0, seen, Infinity);
    else if (message.kind === "open") await openJob(message);
    else if (message.kind === "run") runJob(message, port);
    else if (message.kind === "close") closeJob(message.job);
    else return port.close();
  }
}

if (parentPort) parentPort.once("message", serve);
else addEventListener("message", (event) => serve((event as MessageEvent).data));
