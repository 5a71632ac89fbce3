import type { DataPath } from "../../data/issues.ts";
import { isObject } from "../../system/json.ts";
import { valueAt } from "../../system/value-at.ts";

/** A config without its envelope. `pathInFile` turns an issue's path in the config into its path in the file. */
export interface Unwrapped {
  config: unknown;
  pathInFile(path: DataPath): DataPath;
}

/** Where an AgentCore Lambda target keeps its tools. A file may start at any of these levels. */
const LAMBDA_PATH = ["targetConfiguration", "mcp", "lambda", "toolSchema", "inlinePayload"];

/** Finds the config in a bare array of tools, a JSON-RPC reply or a Lambda target. */
export function unwrap(value: unknown): Unwrapped {
  if (Array.isArray(value)) return { config: { tools: value }, pathInFile: (path) => path.slice(1) };
  if (!isObject(value) || "tools" in value) return { config: value, pathInFile: (path) => path };
  if (isObject(value.result)) return { config: value.result, pathInFile: (path) => ["result", ...path] };
  for (let from = 0; from < LAMBDA_PATH.length; from++) {
    const steps = LAMBDA_PATH.slice(from);
    const tools = valueAt(value, steps);
    if (tools === undefined) continue;
    return {
      config: { name: value.name ?? null, tools },
      pathInFile: (path) => (path[0] === "tools" ? [...steps, ...path.slice(1)] : path),
    };
  }
  return { config: value, pathInFile: (path) => path };
}
