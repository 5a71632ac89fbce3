/** What Codex does to tools in code mode, where its default model finds them in `ALL_TOOLS` and calls them from a script. */
import { isObject } from "../../../system/json.ts";
import { eraMet, type ListedServer, type ListedTool, listedTools } from "../../../toolset/listed-server.ts";
import type { Treatment } from "../../../toolset/treatment.ts";
import type { ToolRules } from "../../types.ts";
import { dropped, loseAll, loseToCulprits, settleCollisions } from "../losses.ts";
import { isForModel } from "../visibility.ts";
import { readInput } from "./input.ts";
import { serverFlaws, sizeFlaws, toolFlaws } from "./listing.ts";
import { codeModeNames } from "./names.ts";
import { firstBytes, trimmed } from "./text.ts";
import { typeScriptOf, UNKNOWN } from "./typescript.ts";

const MOST_INSTRUCTION_BYTES = 512 * 1024;

export const codexRules: ToolRules = {
  basis: { kind: "measured", source: "Codex 0.177.3" },
  api: "responses",
  speaksModern: true,
  ownTools: 12,
  declares: ["elicitation"],
  instructionsKept: 250,
  treat(servers) {
    const listed = servers.flatMap(afterListing);
    const names = codeModeNames(listed.filter(({ differences }) => differences.length === 0).map(({ tool }) => tool));
    const named = [...names].map(([tool, name]) => declared(tool, name));
    const treated = new Map(settleCollisions(named, "first").map((treatment) => [treatment.tool, treatment]));
    return listed.map((treatment) => treated.get(treatment.tool) ?? treatment);
  },
};

/** A server's tools, with differences for those that are lost before any is given a name. */
function afterListing(server: ListedServer): Treatment[] {
  const era = eraMet(server, true);
  if (!era) return [];
  const tools = listedTools(server, true);
  const culprits = new Map(
    tools.map((tool) => [tool, toolFlaws(tool.definition)] as const).filter(([, flaws]) => flaws.length > 0),
  );
  const flaws = serverFlaws(server, era, tools.length);
  if (culprits.size === 0 && flaws.length === 0) flaws.push(...sizeFlaws(server));
  const common = flaws.map((flaw) => ({ ...flaw, message: `${flaw.message}, so the whole server is lost` }));
  if (culprits.size > 0) {
    return loseToCulprits(tools, culprits).map((lost) => ({ ...lost, differences: [...lost.differences, ...common] }));
  }
  if (common.length > 0) return loseAll(tools, common);
  const seen = new Set<string>();
  return tools.map((tool) => {
    const isRepeat = seen.has(tool.name);
    seen.add(tool.name);
    return { tool, differences: isRepeat ? [REPEATED] : [] };
  });
}

const REPEATED = dropped(
  "name-collision",
  "/name",
  "the server lists another tool of the same name, which takes its place",
  "Rename one of the two tools.",
);

function declared(tool: ListedTool, name: string): Treatment {
  const { description, inputSchema, outputSchema } = tool.definition;
  if (!isForModel(tool.definition)) return { tool, differences: [] };
  const { schema, differences } = readInput(isObject(inputSchema) ? inputSchema : {});
  if (!schema) return { tool, differences };

  const output = isObject(outputSchema) ? typeScriptOf(outputSchema) : UNKNOWN;
  const result = output === UNKNOWN ? "CallToolResult" : `CallToolResult<${output}>`;
  const declaration = `declare const tools: { ${name}(args: ${typeScriptOf(schema)}): Promise<${result}>; };`;
  const paragraphs = [
    description ?? "",
    ...instructionsOf(tool.server),
    `exec tool declaration:\n\`\`\`ts\n${declaration}\n\`\`\``,
  ];
  return { tool, shown: { name, description: paragraphs.join("\n\n"), via: "code" }, differences };
}

/** The server's instructions are repeated in the description of each of its tools. */
function instructionsOf(server: ListedServer): string[] {
  const instructions = eraMet(server, true)?.opening.instructions;
  const text = typeof instructions === "string" ? firstBytes(trimmed(instructions), MOST_INSTRUCTION_BYTES) : "";
  return text === "" ? [] : [text];
}
