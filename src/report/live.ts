import { eventLine } from "../events/describe.ts";
import { clientKey, type LogEvent, troubledMethod } from "../events/log-event.ts";
import { print } from "../system/terminal/print.ts";
import { stoppedPaging } from "./findings.ts";
import { observationLines } from "./terminal.ts";

/** A client that pages asks for the next one within milliseconds. */
const STALL_MS = 1000;

export interface LiveView {
  add(event: LogEvent): void;
  close(): void;
}

/** Prints each event as it comes, and says so as soon as a client stops short of the last page of tools. */
export function liveView({ whole = false } = {}): LiveView {
  const waiting = new Map<string, { page: LogEvent<"list_tools">; timer: ReturnType<typeof setTimeout> }>();
  const warned = new Set<string>();

  function stopWaiting(client: string): LogEvent<"list_tools"> | undefined {
    const entry = waiting.get(client);
    clearTimeout(entry?.timer);
    waiting.delete(client);
    return entry?.page;
  }

  function warnIfStalled(client: string): void {
    const page = stopWaiting(client);
    if (!page) return;
    warned.add(client);
    const stopped = stoppedPaging({ ...page, pages: page.page });
    for (const line of observationLines({ ...stopped, text: `The client ${stopped.text}.` })) print(line);
  }

  return {
    add(event) {
      const client = clientKey(event);
      if (event.event === "shutdown" || event.event === "disconnect") warnIfStalled(client);
      print(eventLine(event, { whole }));
      if (troubledMethod(event) === "tools/list") stopWaiting(client); // It did ask for more.
      if (event.event !== "list_tools") return;
      stopWaiting(client);
      if (warned.delete(client) && (event.page ?? 1) > 1) print("The client went on to the next page after all.");
      if (event.complete === false)
        waiting.set(client, { page: event, timer: setTimeout(warnIfStalled, STALL_MS, client) });
    },
    close() {
      for (const client of waiting.keys()) stopWaiting(client);
    },
  };
}
