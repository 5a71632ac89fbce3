/** What a client would be sent by the server that a config file stands for. */
import { openDataFile } from "../data/data-file.ts";
import { expand } from "../mock/as-listed.ts";
import { loadConfig } from "../mock/load.ts";
import { LISTING_KEYS } from "../mock/schema/config.ts";
import { TOOL_KEYS } from "../mock/tool-entry.ts";
import { eraListing } from "../server/era-listing.ts";
import { isObject, type JsonObject } from "../system/json.ts";
import { LIMITS } from "../system/limits.ts";
import { VERSION } from "../system/self.ts";
import type { Eras } from "../toolset/listed-server.ts";
import { HANDSHAKE_PROTOCOLS, MODERN_PROTOCOL } from "../toolset/protocols.ts";
import type { Tool } from "../toolset/types.ts";

/** `tools` are those that the file serves as a mock. A saved listing has none: it is not put through the mock's repairs. */
export async function listingOfConfig(path: string): Promise<{ eras: Eras; isSnapshot?: true; tools?: Tool[] }> {
  const saved = savedListing((await openDataFile(path, "the config")).value);
  if (saved) return { eras: erasOf(saved, saved) };
  const config = await loadConfig(path);
  const tools = config.tools.filter(({ script }) => !script.absent).map(({ listed }) => listed);
  if (!config.asListed) return { eras: erasOfTools(tools, config), tools };
  return { eras: expand(config), isSnapshot: true, tools };
}

interface About {
  name?: string;
  instructions?: string;
}

/** The listing of a server of ours, on one page. */
export function erasOfTools(tools: readonly Tool[], about: About): Eras {
  return erasOf(eraListing(tools, false).definitions, eraListing(tools, true).definitions, about);
}

function erasOf(handshake: readonly unknown[], modern: readonly unknown[], about: About = {}): Eras {
  const { name = "mock", instructions } = about;
  const serverInfo = { name, version: VERSION };
  const opening = { capabilities: { tools: { listChanged: true } }, ...(instructions && { instructions }) };
  const _meta = { "io.modelcontextprotocol/serverInfo": serverInfo };
  const envelope = { resultType: "complete", ttlMs: 0, cacheScope: "private", _meta };
  return {
    handshake: { protocol: HANDSHAKE_PROTOCOLS[0], opening: { ...opening, serverInfo }, pages: [{ tools: handshake }] },
    modern: {
      protocol: MODERN_PROTOCOL,
      opening: { supportedVersions: [MODERN_PROTOCOL], ...opening, ...envelope },
      pages: [{ tools: modern, ...envelope }],
    },
  };
}

/** The tools of a file that holds a `tools/list` result and nothing that only a mock config has. */
function savedListing(value: unknown): JsonObject[] | undefined {
  const isReply = isObject(value) && isObject(value.result);
  const result = Array.isArray(value) ? { tools: value } : isReply ? value.result : value;
  if (!isObject(result) || Object.keys(result).some((key) => key !== "tools" && !LISTING_KEYS.has(key)))
    return undefined;
  const { tools } = result;
  if (!Array.isArray(tools) || tools.length > LIMITS.tools || !tools.every(isObject)) return undefined;
  // A mock may leave its schemas out, but so may a flawed server. Only a whole reply settles which of the two it is.
  const isDefinition = (tool: JsonObject): boolean =>
    "inputSchema" in tool && !Object.keys(tool).some((key) => TOOL_KEYS.ours.has(key));
  return isReply || tools.every(isDefinition) ? tools : undefined;
}
