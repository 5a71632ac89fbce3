import { stdioWriter } from "../terminal/stdio-writer.ts";
import { within } from "../time.ts";

/** Tidies up before the process ends. It may return the exit code to use in place of the signal's. */
export type InterruptHandler = (signal: NodeJS.Signals) => Promise<unknown>;

const SIGNAL_CODES = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 } as const;
const handlers: InterruptHandler[] = [];
let interrupted: Promise<never> | undefined;

/**
 * Runs `handler` on Ctrl-C, SIGTERM or SIGHUP, latest first, before the process exits. A second Ctrl-C exits at once.
 * Returns a function that takes the handler off again.
 */
export function onInterrupt(handler: InterruptHandler): () => void {
  handlers.push(handler);
  return () => {
    const at = handlers.indexOf(handler);
    if (at !== -1) handlers.splice(at, 1);
  };
}

/** Makes signals run the handlers above. Only the command line calls it: a library leaves its host's signals alone. */
export function handleSignals(): void {
  for (const signal of ["SIGHUP", "SIGINT", "SIGTERM"] as const) {
    process.on(signal, () => {
      if (interrupted && signal === "SIGINT") process.exit(SIGNAL_CODES[signal]);
      interrupted ??= interrupt(signal);
    });
  }
}

async function interrupt(signal: keyof typeof SIGNAL_CODES): Promise<never> {
  let code: number = SIGNAL_CODES[signal];
  for (let handler = handlers.pop(); handler; handler = handlers.pop()) {
    const wanted = await handler(signal).catch((error: unknown) => console.error(error));
    if (typeof wanted === "number") code = wanted;
  }
  await within(1000, flushed("stdout"));
  return leave(code);
}

/** Ends the process once stdout has been read. Exiting sooner would cut piped output at 64 KiB. */
export async function exit(code: number): Promise<never> {
  await flushed("stdout");
  return interrupted ?? leave(code);
}

async function leave(code: number): Promise<never> {
  await within(250, flushed("stderr")); // A client may never read stderr.
  process.exit(code);
}

const ending = new Map<NodeJS.WriteStream, Promise<void>>();

async function flushed(name: "stdout" | "stderr"): Promise<void> {
  await stdioWriter(name).drained();
  await (process.versions.bun ? ended : written)(process[name]);
}

/** In Node, `end` would shut a socket down, also for the process that we inherited it from. */
function written(stream: NodeJS.WriteStream): Promise<void> {
  return new Promise((resolve) => stream.on("error", () => resolve()).write("", () => resolve()));
}

/** Only `end` waits for earlier writes in Bun: the callback of an empty write comes at once. */
function ended(stream: NodeJS.WriteStream): Promise<void> {
  const promise =
    ending.get(stream) ??
    new Promise<void>((resolve) => {
      stream.on("error", () => resolve());
      if (stream.destroyed || stream.errored) resolve();
      else stream.end(() => resolve());
    });
  ending.set(stream, promise);
  return promise;
}
