import { compareDefinitions } from "../../src/fates/compare.ts";

export const object = (properties, more = {}) => ({ type: "object", properties, ...more });

/** The differences of a tool called `t`, given what was sent and what was shown. */
export function differences(definition, shown) {
  const tool = { server: { key: "s" }, name: "t", definition: { name: "t", ...definition }, page: 0 };
  return compareDefinitions(tool, { name: "t", description: "", via: "prompt", ...shown });
}

export const ofSchemas = (inputSchema, schema) => differences({ inputSchema }, { schema });

/** A tool as Codex shows it in code mode. */
export function declared(type, prose = "") {
  const declaration = `declare const tools: { t(args: ${type}): Promise<CallToolResult>; };`;
  return { via: "code", description: `${prose}\n\nexec tool declaration:\n\`\`\`ts\n${declaration}\n\`\`\`` };
}

/** Each difference as `rule path`, with the path from the schema's root. */
export const brief = (found) => found.map(({ rule, path }) => `${rule} ${path.replace("/inputSchema", "")}`.trim());
