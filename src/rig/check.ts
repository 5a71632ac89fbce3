import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { type Connected, connect } from "../connect/connect.ts";
import { listAll } from "../connect/pages.ts";
import type { EventName, RigEvent } from "../events/schema.ts";
import type { ModeName } from "../modes/modes.ts";
import { makeTemporaryFolder } from "../system/fs/leftovers.ts";
import type { JsonObject } from "../system/json.ts";
import { comparableName, networkEnvironment } from "../system/process/environment.ts";
import { selfCommand } from "../system/self.ts";
import { messageOf } from "../system/user-error.ts";
import { clip } from "../system/words.ts";
import { estimatedTokens, footprintOf } from "../toolset/footprint.ts";
import { CALL_READ_TOOL, CALL_TOOL } from "../toolset/names.ts";
import { handshakeProtocols } from "../toolset/protocols.ts";
import { type Chosen, EMBEDDINGS_KEY } from "./setting-table.ts";
import { resolveSettings, type Settings, servingArguments } from "./settings.ts";

/** What one official client saw of the server in one mode. */
export interface ClientCheck {
  sdk: "v1" | "v2";
  ok: boolean;
  protocol?: string;
  tools?: number;
  pages?: number;
  bytes?: number;
  est_tokens?: number;
  /** The tool that a search found, and the one that was called. A user's own tools are never called. */
  found?: string;
  called?: string;
  error?: string;
  /** Settings that likely do not do what was meant. */
  warnings?: string[];
}

export interface ModeCheck extends Pick<ClientCheck, "tools" | "pages" | "bytes" | "est_tokens"> {
  mode: ModeName;
  ok: boolean;
  clients: ClientCheck[];
}

const TIMEOUT_MS = 90_000;
/** A listing of 200,000 tools on one page is far past the 16 MiB that a message to us may have. */
const MOST_BYTES = 400 * 1024 * 1024;

/** Starts this program in a mode, and has each official client list, search and call. It leaves the user's log and recording alone. */
export async function checkMode(chosen: Chosen, mode: ModeName): Promise<ModeCheck> {
  const given: Chosen = { ...chosen, mode, logLevel: undefined, record: undefined };
  const settings = resolveSettings(given, {});
  const sdks = handshakeProtocols(settings.protocols).length > 0 ? (["v1", "v2"] as const) : (["v2"] as const);
  const clients: ClientCheck[] = [];
  for (const sdk of sdks) clients.push(await checkWith(sdk, given, settings));
  const { tools, pages, bytes, est_tokens } = clients.find(({ tools }) => tools !== undefined) ?? {};
  return { mode, ok: clients.every(({ ok }) => ok), tools, pages, bytes, est_tokens, clients };
}

async function checkWith(sdk: "v1" | "v2", given: Chosen, settings: Settings): Promise<ClientCheck> {
  const check: ClientCheck = { sdk, ok: false };
  const { command, args } = selfCommand();
  const folder = makeTemporaryFolder();
  const logFile = join(folder, "events.jsonl");
  let server: Connected | undefined;
  try {
    // An upstream file may fill in ${NAME} from any variable; our own settings travel as flags.
    const inherited = Object.entries(settings.upstream ? process.env : {}).filter(
      ([name]) => !/^MCP_(?!UPSTREAM_)/.test(comparableName(name)),
    );
    // Without the key, and the proxies, the check would blame the endpoint for what a client's server would not meet.
    if (settings.embeddingsUrl !== undefined)
      inherited.push([EMBEDDINGS_KEY, process.env[EMBEDDINGS_KEY]], ...Object.entries(networkEnvironment()));
    const env = {
      MCP_UPSTREAM_WAIT_MS: "30000",
      ...Object.fromEntries(inherited.map(([name, value]) => [name, value ?? ""])),
    };
    server = await connect(
      { command, args: [...args, "serve", ...servingArguments({ ...given, logFile })], env },
      { sdk, strict: true, timeoutMs: TIMEOUT_MS, maxMessageBytes: MOST_BYTES },
    );
    check.protocol = server.protocol;
    const { items, pages } = await listAll(server, "tools");
    const footprint = footprintOf(items);
    Object.assign(check, {
      tools: items.length,
      pages,
      bytes: footprint.bytes,
      est_tokens: estimatedTokens(footprint),
    });
    if (!settings.passthrough) Object.assign(check, await searchAndCall(server, settings, items));
    const warnings = warningsIn(logFile);
    if (warnings.length > 0) check.warnings = warnings;
    checkUpstreams(logFile);
    check.ok = true;
  } catch (error) {
    check.error = messageOf(error);
  } finally {
    await server?.close();
    rmSync(folder, { recursive: true, force: true });
  }
  return check;
}

function eventsIn<Name extends EventName>(logFile: string, name: Name): RigEvent<Name>[] {
  const lines = readFileSync(logFile, "utf8").split("\n");
  return lines.filter((line) => line.startsWith(`{"event":"${name}"`)).map((line) => JSON.parse(line));
}

export function warningsIn(logFile: string): string[] {
  return eventsIn(logFile, "warning").map(({ reason }) => reason);
}

/** A real server that fails costs the listing only its own tools, so the log is what tells of it. Gives what the others lost. */
export function checkUpstreams(logFile: string): string[] {
  const latest = new Map(eventsIn(logFile, "upstream").map((event) => [event.server, event]));
  const down = [...latest.values()].filter(({ state }) => state !== "ready" && state !== "skipped");
  if (down.length > 0)
    throw new Error(down.map(({ server, state, reason }) => `${server} is not up: ${reason ?? state}`).join("\n"));
  return [...latest.values()].flatMap(({ server, reason }) => (reason ? `${server}: ${reason}` : []));
}

const searchResult = z.object({ structuredContent: z.object({ tools: z.array(z.object({ name: z.string() })) }) });
const cannedResult = z.object({
  structuredContent: z.object({ ok: z.literal(true), arguments: z.object({ limit: z.literal(1) }) }),
});

async function searchAndCall(
  server: Connected,
  settings: Settings,
  listed: readonly JsonObject[],
): Promise<Pick<ClientCheck, "found" | "called">> {
  async function call<T>(name: string, args: JsonObject, expected: z.ZodType<T>): Promise<T> {
    const result = await server.request("tools/call", { name, arguments: args });
    const parsed = expected.safeParse(result);
    if (!parsed.success) throw new Error(`${name} gave an unexpected result: ${clip(JSON.stringify(result), 300)}`);
    return parsed.data;
  }
  async function search(query: string): Promise<string[]> {
    const { structuredContent } = await call(settings.searchToolName, { query }, searchResult);
    return structuredContent.tools.map(({ name }) => name);
  }

  const { config, upstream, tools, allow, deny, policyDeny, searchToolName, mode } = settings;
  if (config || upstream || allow || deny || policyDeny || tools === 0) {
    // In full mode a tool of the user's may have the search tool's name.
    if (mode === "full" && listed.some(({ name }) => name === searchToolName)) return {};
    const own = listed.findLast(({ name }) => ![searchToolName, CALL_TOOL, CALL_READ_TOOL].includes(String(name)));
    const [found] = await search(clip(String(own?.name ?? listed[0]?.description ?? "tool"), 1000));
    return { found };
  }
  const name = mode === "gateway" ? "orders___list_orders" : "orders_list_orders";
  const [found] = await search(name);
  if (found !== name) throw new Error(`A search for ${name} found ${found ?? "nothing"}.`);
  const args = { limit: 1 };
  // The gateway's targets answer in text alone.
  const expected = settings.profile ? z.object({ isError: z.literal(false) }) : cannedResult;
  await (mode === "dispatch" && !listed.some((tool) => tool.name === name)
    ? call<unknown>(CALL_TOOL, { name, arguments: args }, expected)
    : call<unknown>(name, args, expected));
  return { found, called: name };
}
