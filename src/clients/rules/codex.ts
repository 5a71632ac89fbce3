/** What Codex does to tools in code mode, where its default model finds them in `ALL_TOOLS` and calls them from a script. */
import { isObject } from "../../system/json.ts";
import { eraMet, type ListedServer, type ListedTool, listedTools } from "../../toolset/listed-server.ts";
import type { Difference, Treatment } from "../../toolset/treatment.ts";
import type { ToolRules } from "../types.ts";
import { readInput } from "./codex-input.ts";
import { serverFlaws, sizeFlaws, toolFlaws } from "./codex-listing.ts";
import { codeModeNames } from "./codex-names.ts";
import { firstBytes, trimmed } from "./codex-text.ts";
import { typeScriptOf, UNKNOWN } from "./codex-typescript.ts";

const MOST_INSTRUCTION_BYTES = 512 * 1024;

export const codexRules: ToolRules = {
  basis: { kind: "measured", source: "Codex 0.177.3" },
  api: "responses",
  speaksModern: true,
  ownTools: 12,
  treat(servers) {
    const listed = servers.flatMap(afterListing);
    const names = codeModeNames(listed.filter(({ differences }) => differences.length === 0).map(({ tool }) => tool));
    const holders = new Map<string, ListedTool>();
    const treated = new Map<ListedTool, Treatment>();
    for (const [tool, name] of names) {
      const treatment = declared(tool, name, holders.get(name));
      if (treatment.shown) holders.set(name, tool);
      treated.set(tool, treatment);
    }
    return listed.map((treatment) => treated.get(treatment.tool) ?? treatment);
  },
};

/** A server's tools, with differences for those that are lost before any is given a name. */
function afterListing(server: ListedServer): Treatment[] {
  const era = eraMet(server, true);
  if (!era) return [];
  const checked = listedTools(server, true).map((tool) => ({ tool, differences: toolFlaws(tool.definition) }));
  const culprit = checked.find(({ differences }) => differences.length > 0);
  const common = serverFlaws(server, era, checked.length);
  if (!culprit && common.length === 0) common.push(...sizeFlaws(server));
  const ending = ", so the whole server is lost";
  const fatal = (flaw: Difference): Difference => ({ ...flaw, message: flaw.message + ending });
  if (culprit || common.length > 0) {
    const blame = culprit?.differences.slice(0, 1).map((flaw) => lostWith(culprit.tool, flaw)) ?? [];
    return checked.map(({ tool, differences }) => ({
      tool,
      differences: [...(differences.length > 0 ? differences.map(fatal) : blame), ...common.map(fatal)],
    }));
  }
  const seen = new Set<string>();
  return checked.map(({ tool }) => {
    const isRepeat = seen.has(tool.name);
    seen.add(tool.name);
    return { tool, differences: isRepeat ? [REPEATED] : [] };
  });
}

const REPEATED: Difference = {
  change: "dropped",
  rule: "duplicate-name",
  path: "/name",
  message: "an earlier tool of the server has the same name",
  fix: "Give each tool a name of its own.",
};

function lostWith(culprit: ListedTool, { rule, message, fix }: Difference): Difference {
  const why = `lost with its server, because in ${culprit.name}, ${message}`;
  return { change: "dropped", rule, path: "", message: why, fix, culprit: culprit.name };
}

function declared(tool: ListedTool, name: string, holder: ListedTool | undefined): Treatment {
  const { description, inputSchema, outputSchema, _meta } = tool.definition;
  const visibility = isObject(_meta) && isObject(_meta.ui) ? _meta.ui.visibility : undefined;
  if (Array.isArray(visibility) && !visibility.includes("model")) return { tool, differences: [] };
  const { kept, flaws } = readInput(isObject(inputSchema) ? inputSchema : {});
  if (flaws.length > 0) return { tool, differences: flaws };
  if (holder) {
    const message = `its name becomes ${name}, which ${holder.name} of ${holder.server.key} already has`;
    const fix = "Rename one of the two.";
    return { tool, differences: [{ change: "dropped", rule: "name-collision", path: "/name", message, fix }] };
  }

  const output = isObject(outputSchema) ? typeScriptOf(outputSchema) : UNKNOWN;
  const result = output === UNKNOWN ? "CallToolResult" : `CallToolResult<${output}>`;
  const declaration = `declare const tools: { ${name}(args: ${typeScriptOf(kept)}): Promise<${result}>; };`;
  const paragraphs = [
    description ?? "",
    ...instructionsOf(tool.server),
    `exec tool declaration:\n\`\`\`ts\n${declaration}\n\`\`\``,
  ];
  return { tool, shown: { name, description: paragraphs.join("\n\n"), via: "code" }, differences: [] };
}

/** The server's instructions are repeated in the description of each of its tools. */
function instructionsOf(server: ListedServer): string[] {
  const instructions = eraMet(server, true)?.opening.instructions;
  const text = typeof instructions === "string" ? firstBytes(trimmed(instructions), MOST_INSTRUCTION_BYTES) : "";
  return text === "" ? [] : [text];
}
