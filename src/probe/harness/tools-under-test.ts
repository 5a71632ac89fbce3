import { catalogTools } from "../../catalog/source.ts";
import { toolEntry } from "../../mock/tool-entry.ts";
import { erasOfTools, listingOfConfig } from "../../rig/config-listing.ts";
import { loadListedServers, type OwnSource } from "../../rig/listed-servers.ts";
import type { Settings } from "../../rig/settings.ts";
import { isObject } from "../../system/json.ts";
import { warn } from "../../system/terminal/print.ts";
import { UserError } from "../../system/user-error.ts";
import { byListedName } from "../../toolset/front-names.ts";
import { DEFAULT_KEY, type EraListed, eraMet, type ListedServer, listedTools } from "../../toolset/listed-server.ts";
import { handshakeProtocols, MODERN_PROTOCOL } from "../../toolset/protocols.ts";
import type { Tool } from "../../toolset/types.ts";
import { usableTools } from "../../upstream/listings.ts";
import type { ServerPlan } from "./test-server.ts";

/** The tools that the user wants measured: the built-in catalog, or their own. */
export interface ToolsUnderTest {
  /** As they are. */
  servers: readonly ListedServer[];
  /** As one server of ours would list them, which is what the modes work on. */
  tools: readonly Tool[];
  serverName: string;
  /** That server. */
  plan: ServerPlan;
}

/**
 * Reads the user's listings, for mocks to replay. No client ever starts a real server,
 * so no real tool is called and no client is handed a server's secrets.
 */
export async function loadToolsUnderTest(source: OwnSource | undefined, settings: Settings): Promise<ToolsUnderTest> {
  const { pageSize } = settings;
  if (!source) {
    const tools = catalogTools(settings.tools);
    if (tools.length === 0) throw new UserError("There is nothing to probe: --tools 0 gives no tools.");
    const servers = [asAsked({ key: DEFAULT_KEY, ...erasOfTools(tools, {}) }, settings)];
    return { servers, tools, serverName: "mock", plan: { settings: { tools: settings.tools, pageSize } } };
  }

  const listed = await loadListedServers(source, settings.serverName);
  for (const { key, failure } of listed) if (failure) warn(`The tools of ${key} are left out: ${failure}`);
  if (listed.every((server) => server.failure === undefined && listedTools(server, true).length === 0)) {
    const what = "config" in source ? source.config : "upstream" in source ? source.upstream : "the server";
    throw new UserError(`There is nothing to probe: ${what} gives no tools.`);
  }
  const tools = ("config" in source && (await listingOfConfig(source.config)).tools) || asOneServer(listed);
  const opening = listed[0] && listed[0].prefix === undefined ? eraMet(listed[0], false)?.opening : undefined;
  const { name } = isObject(opening?.serverInfo) ? opening.serverInfo : {};
  const serverName = typeof name === "string" && name !== "" ? name : "mock";
  const instructions = typeof opening?.instructions === "string" ? opening.instructions : undefined;
  const entries = tools.map(({ definition, target }) => ({ ...toolEntry(definition), target }));
  return {
    servers: listed.map((server) => asAsked(server, settings)),
    tools: tools.map(({ definition, target }) => ({ definition, target })),
    serverName,
    plan: { config: { name: serverName, instructions, validate: false, tools: entries }, settings: { pageSize } },
  };
}

/** With the front's repairs and names. */
export function asOneServer(servers: readonly ListedServer[]): Tool[] {
  const all = servers.flatMap((server) => {
    const sent = listedTools(server, false).map(({ definition }) => definition);
    return usableTools(sent, () => {}).map((definition) => ({
      key: server.key,
      prefix: server.prefix ?? "",
      name: definition.name,
      definition,
    }));
  });
  return [...byListedName(all)]
    .filter(([, { name }]) => name !== "")
    .map(([name, { key, prefix, definition, longName }]) => {
      if (prefix === "") return { definition };
      const origin = { server: key, name: definition.name };
      return { definition: { ...definition, name }, target: prefix, origin, longName };
    });
}

/** A server with the pages and revisions that `--page-size` and `--protocol` ask for in place of its own. */
function asAsked(server: ListedServer, { pageSize, protocol, protocols }: Settings): ListedServer {
  const repaged = (era: EraListed | undefined): EraListed | undefined => {
    if (!era || pageSize === undefined || era.pages.length === 0) return era;
    const tools = era.pages.flatMap((page) => page.tools);
    const size = pageSize === "all" ? Math.max(tools.length, 1) : pageSize;
    const length = Math.max(1, Math.ceil(tools.length / size));
    const pages = Array.from({ length }, (_, at) => ({
      ...era.pages.at(-1),
      tools: tools.slice(at * size, (at + 1) * size),
      ...(at + 1 < length && { nextCursor: String(at + 1) }),
    }));
    return { ...era, pages };
  };
  const [handshake, modern] = [repaged(server.handshake), repaged(server.modern)];
  if (!protocol || server.failure !== undefined) return { ...server, handshake, modern };
  const newest = handshakeProtocols(protocols).find((each) => each <= (handshake?.protocol ?? ""));
  const narrowed = {
    handshake: handshake && newest ? { ...handshake, protocol: newest } : undefined,
    modern: protocol.includes(MODERN_PROTOCOL) ? modern : undefined,
  };
  if (!narrowed.handshake && !narrowed.modern)
    throw new UserError(`The server ${server.key} speaks no revision that --protocol names.`);
  return { ...server, ...narrowed };
}
