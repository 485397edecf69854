// The program of a helper thread.
import { type MessagePort, parentPort, receiveMessageOnPort } from "node:worker_threads";
import { Reporter } from "../reporter.ts";
import { StoppedError } from "../stop.ts";
import { packed, post, unpacked } from "./parcel.ts";
import { setThreads } from "./pool.ts";
import {
  BOARD,
  claimPieces,
  countUp,
  type Greeting,
  type Message,
  type PieceRunner,
  type Reply,
  waitForChange,
} from "./protocol.ts";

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
    post(port, packed({ job, piece, outcome: attempt(place, piece) } satisfies Reply));
    place.lastTime.push(piece);
    countUp(board, BOARD.replies);
  }
  board = undefined;
}

async function open({ team, opening: { module, opener }, data }: Message & { kind: "open" }): Promise<void> {
  const runner = await (await import(module))[opener](data, new Reporter({ watchStop: () => checkNotOver }));
  places.set(team, { runner, order: {}, lastTime: [] });
}

function close(team: number): void {
  places.get(team)!.runner.close?.();
  places.delete(team);
}

async function serve({ port, bell }: Greeting): Promise<void> {
  setThreads(1);
  while (true) {
    const rings = Atomics.load(bell, 0);
    const received = receiveMessageOnPort(port);
    const message = received && unpacked<Message>(received.message);
    if (!message) waitForChange(bell, 0, rings, Infinity);
    else if (message.kind === "open") await open(message);
    else if (message.kind === "work") work(message, port);
    else if (message.kind === "close") close(message.team);
    else return port.close();
  }
}

if (parentPort) parentPort.once("message", serve);
else addEventListener("message", (event) => serve((event as MessageEvent).data));
