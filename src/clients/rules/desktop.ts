/** What Claude Desktop is reported to do to the tools of a server that it starts. Its remote connectors have further limits. */
import { isObject } from "../../system/json.ts";
import { clip } from "../../system/words.ts";
import { type ListedServer, type ListedTool, listedTools } from "../../toolset/listed-server.ts";
import type { Difference, Treatment } from "../../toolset/treatment.ts";
import type { ToolRules } from "../types.ts";
import { dropped } from "./losses.ts";
import { asReported } from "./reported.ts";

export const DESKTOP_URL_ISSUE =
  "Claude Desktop's config takes only servers that it starts. Add this one as a connector in its settings, or put mcp-rig --upstream FILE --passthrough in between.";

export function desktopKeyIssue(key: string): string | undefined {
  return /[()]/.test(key) ? "Parentheses in a server's name are reported to hide its tools. Rename it." : undefined;
}

export function desktopNameIssue(_server: string, tool: string): string | undefined {
  if (/^[\w-]{1,64}$/.test(tool)) return undefined;
  return "a name must be 1 to 64 letters, digits, _ or -, and one bad name is reported to disable every tool";
}

/** It has no `api`: its requests have not been seen, so we cannot say that a schema reaches Anthropic unchanged. */
export const desktopRules: ToolRules = {
  basis: { kind: "reported", source: "users' reports of 2026" },
  speaksModern: false,
  ownTools: 0,
  treat: (servers) => servers.flatMap(treatServer),
};

const BAD_KEY: Difference = {
  change: "dropped",
  rule: "server-key",
  path: "",
  message: "parentheses in the server's key are reported to hide its tools",
  fix: "Give the server another key in the client's config.",
  basis: "https://github.com/homeassistant-ai/ha-mcp/pull/1746",
};

const LATER_PAGE: Difference = {
  change: "dropped",
  rule: "first-page-only",
  path: "",
  message: "it is not on the first page of the listing, and no other is reported to be fetched",
  fix: "List every tool on one page.",
  basis: "https://github.com/anthropics/claude-code/issues/66537",
};

const OLD_DIALECT: Difference = {
  change: "uncallable",
  rule: "output-schema-dialect",
  path: "/outputSchema/$schema",
  message: "outputSchema.$schema names draft-07, for which every call is reported to be refused",
  fix: "Leave $schema out of outputSchema, or write the schema in JSON Schema 2020-12. The TypeScript SDK adds it in 1.x, and not in 2.x.",
  basis: "https://github.com/anthropics/claude-code/issues/86142",
};

function treatServer(server: ListedServer): Treatment[] {
  const tools = listedTools(server, false);
  const culprit = tools.find((tool) => tool.page === 0 && nameFlaws(tool).length > 0);
  const blame = culprit && lostWith(culprit);
  return tools.map((tool) => {
    if (desktopKeyIssue(server.key)) return asReported(tool, [BAD_KEY]);
    if (tool.page > 0) return asReported(tool, [LATER_PAGE]);
    const flaws = nameFlaws(tool);
    if (blame) return asReported(tool, flaws.length > 0 ? flaws : [blame]);
    const { outputSchema } = tool.definition;
    const dialect = isObject(outputSchema) ? outputSchema.$schema : undefined;
    return asReported(tool, typeof dialect === "string" && dialect.includes("/draft-07/") ? [OLD_DIALECT] : []);
  });
}

function lostWith(culprit: ListedTool): Difference {
  const name = clip(culprit.name, 200);
  const message = `lost with the whole listing, because the name ${name} is not allowed`;
  const [{ basis } = {}] = nameFlaws(culprit);
  return { ...dropped("listing-refused", "", message, `Rename ${name}.`), basis, culprit: culprit.name };
}

function nameFlaws({ server, definition: { name } }: ListedTool): Difference[] {
  const message = typeof name === "string" && desktopNameIssue(server.key, name);
  if (!message) return [];
  const [rule, basis] = /^[\w-]+$/.test(name)
    ? ["name-length", "https://github.com/anthropics/claude-code/issues/34960"]
    : ["name-characters", "https://github.com/evoila/meho/issues/2745"];
  const fix = "Rename the tool, with 1 to 64 letters, digits, _ and -.";
  return [{ change: "dropped", rule, path: "/name", message, fix, basis }];
}
