import { NATIVE_STDIO, stdioWriter } from "../../system/terminal/stdio-writer.ts";

/** The two ends of a byte stream to one client: the process's stdio, or a pair in memory. */
export interface Pipe {
  /** Starts reading. `onEnd` hears `broken` when our output was closed, and `ended` at the end of input. */
  read(onData: (chunk: Buffer) => void, onEnd: (how: "ended" | "broken") => void): void;
  pause(): void;
  resume(): void;
  /** Calls `done` when the text has left us. */
  write(text: string, done: () => void): void;
  writeStderr(text: string): Promise<void>;
}

type Input = Pick<Pipe, "pause" | "resume"> & { read(onData: (chunk: Buffer) => void): Promise<unknown> };

export function writeStderr(text: string): Promise<void> {
  return new Promise((resolve) => stdioWriter("stderr").write(text, () => resolve()));
}

export function processPipe(): Pipe {
  const { read, pause, resume } = NATIVE_STDIO ? nativeInput() : streamInput();
  const stdout = stdioWriter("stdout");
  let onBroken = (): void => {};
  return {
    read(onData, onEnd) {
      onBroken = () => onEnd("broken");
      void read(onData).then(() => onEnd("ended"));
    },
    pause,
    resume,
    write: (text, done) =>
      stdout.write(text, (broken) => {
        if (broken) onBroken();
        done();
      }),
    writeStderr,
  };
}

function nativeInput(): Input {
  let paused = false;
  let wake = (): void => {};
  return {
    async read(onData) {
      const reader = Bun.stdin.stream().getReader();
      for (;;) {
        // Input that cannot be read has ended.
        const chunk = await reader.read().catch(() => undefined);
        if (!chunk?.value) return;
        onData(Buffer.from(chunk.value.buffer, chunk.value.byteOffset, chunk.value.length));
        if (!paused) continue;
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
    },
    pause() {
      paused = true;
    },
    resume() {
      paused = false;
      wake();
    },
  };
}

function streamInput(): Input {
  const { stdin } = process;
  return {
    read: (onData) => new Promise((resolve) => stdin.on("data", onData).on("end", resolve).on("error", resolve)),
    pause: () => void stdin.pause(),
    resume: () => void stdin.resume(),
  };
}
