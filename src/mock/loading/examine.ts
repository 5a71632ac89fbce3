import type * as z from "zod";
import { type DataIssue, examine, MOST_ISSUES_SHOWN } from "../../data/issues.ts";
import { isObject } from "../../system/json.ts";
import { count } from "../../system/words.ts";
import { type ConfigSchema, configSchema } from "../schema/config.ts";
import type { ConfigScope } from "../schema/fields.ts";

type Examined = { data: z.output<ConfigSchema> } | { issues: DataIssue[] };

const TOOLS_AT_ONCE = 1000;

/** Checks a config. A long list of tools is checked in batches, so that it can stop early if there are many issues. */
export function examineConfig(config: unknown, scope: ConfigScope): Examined {
  const tools = isObject(config) && Array.isArray(config.tools) ? config.tools : [];
  const schema = configSchema(scope);
  if (tools.length <= TOOLS_AT_ONCE || !isObject(config)) return examine(config, schema);
  const rest = examine({ ...config, tools: [] }, schema);
  let issues = "issues" in rest ? rest.issues : [];
  const checked: NonNullable<z.output<ConfigSchema>["tools"]> = [];
  for (let from = 0; from < tools.length; from += TOOLS_AT_ONCE) {
    if (issues.length > MOST_ISSUES_SHOWN) {
      const message = `has so many faults that only its first ${count(from)} tools were checked.`;
      return { issues: [{ path: [], message }, ...issues] };
    }
    const batch = examine({ tools: tools.slice(from, from + TOOLS_AT_ONCE) }, schema);
    if ("data" in batch) checked.push(...(batch.data.tools ?? []));
    else issues = issues.concat(batch.issues.map((issue) => shifted(issue, from)));
  }
  return "data" in rest && issues.length === 0 ? { data: { ...rest.data, tools: checked } } : { issues };
}

function shifted(issue: DataIssue, by: number): DataIssue {
  return { ...issue, path: issue.path.map((step, at) => (at === 1 && typeof step === "number" ? step + by : step)) };
}
