import type { Serving } from "../server/service.ts";
import { onInterrupt } from "../system/process/exit.ts";

/**
 * Waits for a server to end or for a signal, then closes it and calls `finish`, once either way.
 * Gives the reason that the server ended with.
 */
export async function runUntilEnded(
  serving: Serving,
  finish: (reason: string, abandoned: number) => Promise<void> | void,
): Promise<string> {
  let closing: Promise<void> | undefined;
  const close = (reason: string): Promise<void> => {
    closing ??= serving.close().then((abandoned) => finish(reason, abandoned));
    return closing;
  };
  // A signal is the ordinary way to stop a server, so it is no failure.
  onInterrupt((signal) => close(signal).then(() => 0));
  const reason = await serving.ended;
  await close(reason);
  return reason;
}
