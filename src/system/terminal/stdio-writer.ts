/** A way to write to stdout or stderr that never blocks, and says when the text has left. */
export interface StdioWriter {
  /** `done` is told whether the reader has gone. It may run before this returns. */
  write(text: string, done: (broken: boolean) => void): void;
  /** Settles when all that was written has left, or failed to. */
  drained(): Promise<void>;
}

/**
 * Whether Bun's own stdio is used in place of Node's streams, which cost a tenth of a server's start-up to load.
 * On Windows the streams are the better-trodden path.
 */
export const NATIVE_STDIO: boolean = process.versions.bun !== undefined && process.platform !== "win32";

const writers: { stdout?: StdioWriter; stderr?: StdioWriter } = {};

export function stdioWriter(name: "stdout" | "stderr"): StdioWriter {
  writers[name] ??= counting(NATIVE_STDIO ? nativeWriter(name) : streamWriter(name));
  return writers[name];
}

function counting(write: StdioWriter["write"]): StdioWriter {
  let unfinished = 0;
  const waiting: (() => void)[] = [];
  return {
    write(text, done) {
      unfinished++;
      write(text, (broken) => {
        if (--unfinished === 0 && waiting.length > 0) for (const resolve of waiting.splice(0)) resolve();
        done(broken);
      });
    },
    drained: () => new Promise((resolve) => (unfinished === 0 ? resolve() : waiting.push(resolve))),
  };
}

function nativeWriter(name: "stdout" | "stderr"): StdioWriter["write"] {
  const sink = Bun[name].writer();
  return (text, done) => {
    let pending: (number | Promise<number>)[];
    try {
      pending = [sink.write(text), sink.flush()];
    } catch {
      return done(true);
    }
    if (pending.every((step) => typeof step === "number")) return done(false);
    Promise.all(pending).then(
      () => done(false),
      () => done(true),
    );
  };
}

function streamWriter(name: "stdout" | "stderr"): StdioWriter["write"] {
  const stream = process[name].on("error", () => {}); // Each write hears of it through its callback.
  return (text, done) => void stream.write(text, (error) => done(Boolean(error)));
}
