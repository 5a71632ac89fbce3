import { rmSync } from "node:fs";
import { join } from "node:path";
import { launchIn } from "../../client-config/entry-form.ts";
import { RULED_CLIENTS } from "../../clients/known.ts";
import type { ClientConfig } from "../../clients/types.ts";
import { lintServers } from "../../lint/lint.ts";
import { checkUpstreams, warningsIn } from "../../rig/check.ts";
import { servingArguments } from "../../rig/settings.ts";
import { makeTemporaryFolder } from "../../system/fs/leftovers.ts";
import type { JsonObject } from "../../system/json.ts";
import { messageOf } from "../../system/user-error.ts";
import { plural } from "../../system/words.ts";
import { type ListedServer, listedTools } from "../../toolset/listed-server.ts";
import { CALL_READ_TOOL, CALL_TOOL } from "../../toolset/names.ts";
import { deadlinesFrom } from "../../upstream/deadlines.ts";
import { type Health, rigEntry } from "../entries.ts";
import { frontFile, writeFront } from "./generations.ts";
import type { PlannedFront } from "./plan-front.ts";
import { environmentIn, LONGEST_START_MS, listingOf } from "./survey.ts";

/** What the client's model gets, as `lint` predicts it. */
export interface ContextCost {
  tools: number;
  up_front_tokens: number;
  looked_up_tokens: number;
}

export interface Costs {
  before: ContextCost;
  after: ContextCost;
}

/** Starts the front on a copy of its private file, and compares what it lists with what its servers did. */
export async function checkFront(planned: PlannedFront, client: ClientConfig): Promise<Health & { costs?: Costs }> {
  const { front, candidate, listed, carried, cwd } = planned;
  const folder = makeTemporaryFolder();
  try {
    writeFront(folder, { ...front, takenOver: { ...front.takenOver, rulesPending: true } });
    const logFile = join(folder, "events.jsonl");
    const chosen = {
      ...candidate.chosen,
      upstream: frontFile(folder, front),
      logFile,
      logLevel: undefined,
      record: undefined,
    };
    const env = Object.entries(environmentIn(cwd)).filter(([name]) => !/^MCP_(?!UPSTREAM_)/.test(name));
    const entry = rigEntry(["serve", ...servingArguments(chosen)], {
      ...Object.fromEntries(env),
      MCP_UPSTREAM_WAIT: String(LONGEST_START_MS / 1000),
    });
    const start = performance.now();
    const after: ListedServer = {
      key: candidate.name,
      handshake: await listingOf({ ...entry, cwd }, 2 * LONGEST_START_MS),
    };
    const notes = [
      ...checkUpstreams(logFile),
      ...warningsIn(logFile),
      ...slowNote(performance.now() - start, candidate.name, launchIn(planned.entry).env),
    ];

    // A rule is written for a name, so a tool that is listed under another would have none.
    const ours = [chosen.searchToolName, CALL_TOOL, CALL_READ_TOOL];
    const stranger = listedTools(after, false).find(
      ({ name }) => !ours.includes(name) && !carried.listedNames.has(name),
    );
    if (stranger) return { ok: false, error: `It lists ${stranger.name}, which its server did not list a moment ago.` };
    const costs = { before: costOf(listed, client), after: costOf([after], client) };
    return {
      ok: true,
      summary: `${plural(listed.length, "server")} with ${plural(costs.before.tools, "tool")}`,
      notes,
      costs,
    };
  } catch (error) {
    return { ok: false, error: messageOf(error) };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** `env` is that of the front's entry, where this note's advice goes. */
function slowNote(tookMs: number, name: string, env: JsonObject): string[] {
  const setMs = 1000 * Number(env.MCP_UPSTREAM_WAIT) || Number(env.MCP_UPSTREAM_WAIT_MS);
  const waitMs = setMs || deadlinesFrom(process.env).waitMs;
  if (tookMs <= waitMs) return [];
  const enough = Math.ceil((1.5 * tookMs) / 1000);
  return [
    `The servers took ${Math.round(tookMs / 1000)} s to start, and the front waits ${waitMs / 1000} s for them, so the first searches may miss some. To wait longer, set MCP_UPSTREAM_WAIT to ${enough} in the env of ${name}.`,
  ];
}

function costOf(servers: readonly ListedServer[], { name }: ClientConfig): ContextCost {
  const [linted] = lintServers(
    servers,
    RULED_CLIENTS.filter((client) => client.name === name),
  ).clients;
  const { up_front_tokens = 0, looked_up_tokens = 0 } = linted?.costs ?? {};
  return { tools: servers.flatMap((server) => listedTools(server, false)).length, up_front_tokens, looked_up_tokens };
}
