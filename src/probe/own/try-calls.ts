/** Calls each tool that the model was shown, to find those whose calls never reach their server. */
import type { ModelTool } from "../../model/types.ts";
import { clip } from "../../system/words.ts";
import type { ListedTool } from "../../toolset/listed-server.ts";
import type { Difference } from "../../toolset/treatment.ts";
import { NOTHING_SEEN, type Player } from "../harness/player.ts";
import { sampleArguments } from "../harness/sample-arguments.ts";
import { eventsNamed, type ServerLog } from "../harness/test-server.ts";

/** `unknown`: no call arrived, but we found no arguments that fit the tool's schema, or the client had already left. */
export type Uncalled = Map<ListedTool, Difference | "unknown">;

const CALLS_AT_ONCE = 100;

/** `isInDoubt`: the client fell silent after many calls at once, so any of them may be to blame. Try `oneByOne`. */
export async function tryCalls(
  model: Player,
  logs: ReadonlyMap<string, ServerLog>,
  shown: ReadonlyMap<ListedTool, ModelTool>,
  oneByOne: boolean,
): Promise<{ uncalled: Uncalled; isInDoubt: boolean }> {
  const calls = [...shown].map(([listed, tool]) => ({
    listed,
    tool,
    args: sampleArguments(listed.definition.inputSchema),
  }));
  for (let from = 0; !oneByOne && from < calls.length; from += CALLS_AT_ONCE)
    await model.callAll(calls.slice(from, from + CALLS_AT_ONCE));

  const arrived = new Map<string, Set<string | undefined>>();
  async function readLog(key: string): Promise<void> {
    const events = (await logs.get(key)?.events()) ?? [];
    arrived.set(key, new Set(eventsNamed(events, "call_tool").map(({ tool }) => tool)));
  }
  const hasArrived = ({ server, name }: ListedTool): boolean => arrived.get(server.key)?.has(name) ?? false;
  for (const key of logs.keys()) await readLog(key);

  // One at a time now, for the client's own words, and since not every client takes several calls in a turn.
  const uncalled: Uncalled = new Map();
  let isSilent = false;
  for (const { listed, tool, args } of calls) {
    if (hasArrived(listed)) continue;
    const seen = await model.call(tool, args ?? sampleArguments(tool.schema));
    const mayHaveLeft = isSilent && seen === NOTHING_SEEN;
    isSilent = seen === NOTHING_SEEN;
    if (isSilent && !oneByOne) return { uncalled, isInDoubt: true };
    await readLog(listed.server.key);
    if (hasArrived(listed)) continue;
    const isFair = args !== undefined && !mayHaveLeft;
    uncalled.set(listed, isFair ? uncallable(seen === NOTHING_SEEN ? undefined : seen.text) : "unknown");
  }
  return { uncalled, isInDoubt: false };
}

function uncallable(said: string | undefined): Difference {
  const words =
    said === undefined
      ? "the client gave no result"
      : `the client said: ${clip(said.replace(/\s+/g, " ").trim(), 300)}`;
  const message = `a call with valid arguments never reached the server; ${words}`;
  return { change: "uncallable", rule: "call-never-arrives", path: "", message };
}
