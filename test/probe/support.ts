import { join } from "node:path";
import { rig } from "../support/binary.ts";

/** The arguments that probe the quirky agent with these faults. */
export function quirky(...quirks) {
  return [
    "--command",
    [`"${process.execPath}"`, `"${join(import.meta.dir, "quirky-agent.mjs")}"`, ...quirks].join(" "),
  ];
}

/** Runs `mcp-rig probe --json`. `results` holds the first client's, by scenario. */
export async function probe(args, options) {
  const { stdout, stderr, code } = await rig(["probe", "--json", ...args], options);
  if (code === 2) throw new Error(stderr);
  const output = JSON.parse(stdout);
  return { ...output, results: byScenario(output.clients[0]), code, stdout, stderr };
}

export function byScenario({ results }) {
  return Object.fromEntries(results.map((result) => [result.scenario, result]));
}

/** Faults of the quirky agent, and the default scenarios that must catch them. */
export const FAULTS = [
  ["pages=1", ["pagination"]],
  ["listed deaf", ["hidden_tool", "list_changed"]],
  ["picky", ["long_names", "dotted_names", "colliding_names", "boolean_schema", "output_schema"]],
  ["lossy", ["long_description", "schema_ref", "schema_any_of", "schema_keywords"]],
  ["stringify", ["argument_types"]],
  [
    "terse",
    [
      "text_and_structured",
      "structured_only",
      "images",
      "resource_blocks",
      "error_result",
      "rpc_error",
      "instructions",
      "resources",
      "prompts",
    ],
  ],
  ["rounds exposes eager muddled", ["int64_ids", "app_only_tools", "parallel_calls"]],
  ["unready=-32601", ["elicitation", "sampling", "roots"]],
  ["modern", ["protocol_fallback", "oldest_protocol"]],
  ["stray", ["stray_stdout"]],
  ["clogged patience=3000", ["stderr_flood"]],
  ["fragile", ["crash"]],
  ["orphan leak", ["orphan", "environment"]],
];
