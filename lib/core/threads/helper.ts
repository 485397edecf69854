// The program of a helper thread.
import { type MessagePort, parentPort } from "node:worker_threads";
import { Reporter } from "../reporter.ts";
import { StoppedError } from "../stop.ts";
import { adoptShared, handedOver } from "./memory.ts";
import { setThreads } from "./pool.ts";
import { BOARD, claimPieces, type Greeting, type Message, type PieceRunner, type Reply } from "./protocol.ts";

/** This thread's part in one team. */
interface Place {
  readonly runner: PieceRunner<unknown, unknown>;
  order: Record<string, unknown>;
  lastTime: number[];
}

const places = new Map<number, Place>();
let board: Int32Array | undefined;

/** Stop, or an error in the main thread, ends the job and with it the piece in hand. */
function checkNotOver(): void {
  if (board && Atomics.load(board, BOARD.isOver) === 1) throw new StoppedError();
}

function attempt({ runner, order }: Place, piece: number): Reply["outcome"] {
  try {
    return { result: runner.run(order, piece) };
  } catch {
    return undefined;
  }
}

function work(message: Message & { kind: "work" }, port: MessagePort): void {
  const { team, job, keys, changes } = message;
  const place = places.get(team)!;
  const { order, lastTime } = place;
  place.order = Object.fromEntries(keys.map((key) => [key, key in changes ? changes[key] : order[key]]));
  place.lastTime = [];
  board = message.board;
  for (const piece of claimPieces(board, lastTime)) {
    port.postMessage(...handedOver<Reply>({ job, piece, outcome: attempt(place, piece) }));
    place.lastTime.push(piece);
    Atomics.add(board, BOARD.replies, 1);
    Atomics.notify(board, BOARD.replies);
  }
  board = undefined;
}

async function obey(message: Message, port: MessagePort): Promise<void> {
  if (message.kind === "work") return work(message, port);
  if (message.kind === "close") {
    places.get(message.team)!.runner.close?.();
    places.delete(message.team);
    return;
  }
  const { team, opening: { module, opener }, data } = message;
  adoptShared(data);
  const runner = await (await import(module))[opener](data, new Reporter({ watchStop: () => checkNotOver }));
  places.set(team, { runner, order: {}, lastTime: [] });
}

function serve({ port }: Greeting): void {
  setThreads(1);
  let inTurn = Promise.resolve();
  const listener = (event: Event): void => {
    inTurn = inTurn.then(() => obey((event as MessageEvent).data, port));
  };
  port.addEventListener("message", listener);
  port.start();
}

if (parentPort) parentPort.once("message", serve);
else addEventListener("message", (event) => serve((event as MessageEvent).data));
