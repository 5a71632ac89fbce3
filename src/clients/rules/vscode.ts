/** What VS Code's source says that it does to tools, whichever model is chosen. It does more for GPT-4, Claude and Gemini. */

import { isObject, type JsonObject } from "../../system/json.ts";
import { pointerTo } from "../../system/pointer.ts";
import { eraMet, type ListedServer, type ListedTool, listedTools } from "../../toolset/listed-server.ts";
import type { Difference, Treatment } from "../../toolset/treatment.ts";
import type { ToolRules } from "../types.ts";
import { settleCollisions } from "./losses.ts";
import { type Place, placeText } from "./place.ts";
import { asReported, asSent } from "./reported.ts";
import { draft7Misfits, forChat } from "./vscode-schema.ts";

const SOURCE = "https://github.com/microsoft/vscode/blob";
const SERVER = `${SOURCE}/0052d689f910e056718b44fdecc7a5e1ad2c3b66/src/vs/workbench/contrib/mcp/common/mcpServer.ts`;
const CHAT = `${SOURCE}/1e35be9c32be402c495b477faeb12cd7a336b0b8/extensions/copilot/src/extension/tools/common/toolSchemaNormalizer.ts`;

const MOST_NAME = 64;
/** Of the server's name in a prefix, with the number that tells two such names apart. */
const MOST_LABEL = 13;

export const vscodeRules: ToolRules = {
  basis: { kind: "reported", source: "VS Code's public source" },
  speaksModern: false,
  ownTools: 0,
  treat(servers) {
    const uses = new Map<string, number>();
    return servers.flatMap((server) => {
      const label = labelOf(server);
      const use = (uses.get(label) ?? 0) + 1;
      uses.set(label, use);
      const number = use === 1 ? "" : String(use);
      return treatServer(server, `mcp_${label.slice(0, MOST_LABEL - number.length)}${number}_`);
    });
  },
};

/** From what the server calls itself, and only failing that from its key. */
function labelOf(server: ListedServer): string {
  const info = server.handshake?.opening.serverInfo;
  const [name = server.key] = (isObject(info) ? [info.title, info.name] : []).filter(isFilled);
  return name
    .toLowerCase()
    .replace(/[^\w.-]+/g, "_")
    .slice(0, MOST_LABEL);
}

function isFilled(value: unknown): value is string {
  return typeof value === "string" && value !== "";
}

function loss(rule: string, place: Place, message: string, fix: string): Difference {
  return { change: "dropped", rule, path: pointerTo(place), message, fix, basis: SERVER };
}

function treatServer(server: ListedServer, prefix: string): Treatment[] {
  const tools = listedTools(server, false);
  const capabilities = eraMet(server, false)?.opening.capabilities;
  if (isObject(capabilities) && !capabilities.tools) {
    const message = "never fetched, because the server does not declare the tools capability";
    const unlisted = loss("no-tools-capability", [], message, 'Declare "capabilities": {"tools": {}}.');
    return tools.map((tool) => asReported(tool, [unlisted]));
  }
  const treatments = tools.map((tool) => treatTool(tool, prefix));
  return settleCollisions(treatments, "last").map((settled, at) =>
    settled === treatments[at]
      ? settled
      : { ...settled, differences: settled.differences.map((collision) => ({ ...collision, basis: SERVER })) },
  );
}

function treatTool(tool: ListedTool, prefix: string): Treatment {
  const sent = asSent(tool);
  const name = (prefix + tool.name).replace(/[^\w-]/g, "_").slice(0, MOST_NAME);
  const shown = { ...sent, name, description: sent.description || "<empty>" };
  if (!sent.schema) return asReported(tool, [], shown);

  const filled: JsonObject = { ...sent.schema, properties: sent.schema.properties || {} };
  const invalid = draft7Misfits(filled).map(({ place, wanted }) =>
    loss(
      "invalid-schema",
      place,
      `${placeText(place)} is not ${wanted}, so the tool is left out`,
      `Make it ${wanted}.`,
    ),
  );
  const { schema, bareArrays } = forChat(filled);
  const refusals = bareArrays.map(
    (place): Difference => ({
      change: "refused",
      rule: "array-without-items",
      path: pointerTo(place),
      message: `${placeText(place)} is an array with no items, which fails every chat request that holds the tool`,
      fix: 'Add "items": {}, or a schema for the items.',
      basis: CHAT,
    }),
  );
  return asReported(tool, [...invalid, ...refusals], { ...shown, schema });
}
