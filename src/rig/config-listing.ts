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
export async function listingOfConfig(
  path: string,
  note: (text: string) => void = () => {},
): Promise<{ eras: Eras; isSnapshot?: true; tools?: Tool[] }> {
  const { value } = await openDataFile(path, "the config");
  const page = savedPage(value);
  // A mock may leave a schema out, but so may a flawed server. Only a whole reply settles which of the two it is.
  if (page && !isReply(value) && page.tools.some((tool) => !("inputSchema" in tool))) {
    note(
      `${path} has a tool with no inputSchema, so it is judged as a mock, which fills that in. A real server that sends none loses tools: judge the server itself.`,
    );
  } else if (page) {
    const { nextCursor, ...rest } = page;
    const isCut = typeof nextCursor === "string" && nextCursor !== "";
    if (isCut)
      note(`${path} has a nextCursor, so it is only the first page of a listing. mcp-rig record saves them all.`);
    const { tools, ...around } = isCut ? rest : page;
    return { eras: erasOf({ tools, ...around }, tools) };
  }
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
  return erasOf({ tools: eraListing(tools, false).definitions }, eraListing(tools, true).definitions, about);
}

function erasOf(handshake: JsonObject, modern: readonly unknown[], about: About = {}): Eras {
  const { name = "mock", instructions } = about;
  const serverInfo = { name, version: VERSION };
  const opening = { capabilities: { tools: { listChanged: true } }, ...(instructions && { instructions }) };
  const _meta = { "io.modelcontextprotocol/serverInfo": serverInfo };
  const envelope = { resultType: "complete", ttlMs: 0, cacheScope: "private", _meta };
  return {
    handshake: { protocol: HANDSHAKE_PROTOCOLS[0], opening: { ...opening, serverInfo }, pages: [handshake] },
    modern: {
      protocol: MODERN_PROTOCOL,
      opening: { supportedVersions: [MODERN_PROTOCOL], ...opening, ...envelope },
      pages: [{ tools: modern, ...envelope }],
    },
  };
}

/** The page in a file that holds a `tools/list` result and nothing that only a mock config has. */
function savedPage(value: unknown): (JsonObject & { tools: JsonObject[] }) | undefined {
  const page = Array.isArray(value) ? { tools: value } : isReply(value) ? value.result : value;
  // Python's `model_dump` spells `_meta` without its underscore.
  const isListingKey = (key: string): boolean => key === "tools" || key === "meta" || LISTING_KEYS.has(key);
  if (!isObject(page) || !Object.keys(page).every(isListingKey)) return undefined;
  const { tools } = page;
  if (!Array.isArray(tools) || tools.length > LIMITS.tools || !tools.every(isObject)) return undefined;
  const isMock = tools.some((tool) =>
    Object.keys(tool).some((key) => TOOL_KEYS.ours.has(key) || TOOL_KEYS.synonyms.has(key)),
  );
  if (isMock && !isReply(value)) return undefined;
  return { ...page, tools };
}

function isReply(value: unknown): value is { result: JsonObject } {
  return isObject(value) && isObject(value.result);
}
