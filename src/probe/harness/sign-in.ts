import { stripVTControlCharacters } from "node:util";
import type { LogEvent } from "../../events/log-event.ts";
import { type Launch, startChild } from "../../system/process/child-process.ts";
import { within } from "../../system/time.ts";
import { eventsNamed } from "./test-server.ts";

export const NO_SIGN_IN = "The client does not sign in unattended";

/** The grant by which the client got each of its tokens. */
export function grantsIn(events: readonly LogEvent[]): string[] {
  return eventsNamed(events, "auth")
    .filter(({ ok, step }) => ok && ["authorization_code", "client_credentials", "refresh_token"].includes(step))
    .map(({ step }) => step);
}

/**
 * Runs a client's own sign-in command, and plays the person with the browser: it opens the address that the command
 * prints, where our server approves at once, and takes the answer back. Gives the command's output.
 */
export async function signIn(launch: Launch, serverUrl: string, deadlineMs: number): Promise<string> {
  const child = await startChild({ ...launch, env: { ...launch.env, BROWSER: "true" } });
  const authorize = `${new URL(serverUrl).origin}/authorize?`;
  let output = "";
  let isVisited = false;
  async function approve(address: string): Promise<void> {
    const callback = new URL((await fetch(address, { redirect: "manual" })).headers.get("location") ?? "");
    if (!["127.0.0.1", "localhost"].includes(callback.hostname)) return;
    // A command either listens at that address, or asks for it to be pasted.
    await fetch(callback, { redirect: "manual" }).catch(() => child.stdin.write(`${callback}\n`));
  }
  const read = (chunk: Buffer): void => {
    output += chunk.toString();
    const address = stripVTControlCharacters(output)
      .split(/\s/)
      .slice(0, -1)
      .find((word) => word.startsWith(authorize));
    if (!address || isVisited) return;
    isVisited = true;
    // An error is ignored here, since the server's log shows whether the sign-in worked.
    approve(address).catch(() => {});
  };
  child.stdout.on("data", read);
  child.stderr.on("data", read);
  await within(deadlineMs, child.exited);
  await child.stop();
  return output;
}
