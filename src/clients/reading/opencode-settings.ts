/** The settings beside the servers for which opencode refuses its config, as far down as people write them by hand. */
import * as z from "zod";
import { type DataIssue, examine } from "../../data/issues.ts";
import type { JsonObject } from "../../system/json.ts";
import { texts } from "./shape.ts";

const table = z.object({});
const action = z.enum(["allow", "ask", "deny"]);
const guards = {
  permission: z.union([action, z.record(z.string(), z.union([action, z.record(z.string(), action)]))]),
  tools: z.record(z.string(), z.boolean()),
};
const settings = z
  .object({
    ...guards,
    agent: z.record(z.string(), z.object(guards).partial()),
    model: z.union([z.string(), table]),
    small_model: z.string(),
    default_agent: z.string(),
    username: z.string(),
    shell: z.string(),
    share: z.enum(["manual", "auto", "disabled"]),
    autoupdate: z.union([z.boolean(), z.literal("notify")]),
    snapshot: z.boolean(),
    plugin: z.array(z.unknown()),
    instructions: texts,
    enabled_providers: texts,
    disabled_providers: texts,
    formatter: z.union([z.boolean(), table]),
    lsp: z.union([z.boolean(), table]),
    provider: table,
    command: table,
    experimental: table,
    permissions: z.never({ error: 'is not supported. Its own key is "permission".' }),
  })
  .partial();

export function opencodeSettingIssues(root: JsonObject): DataIssue[] {
  const read = examine(root, settings);
  // It fills in references first, and what they hold may be right.
  return "issues" in read ? read.issues.filter(({ message }) => !/not "\{(env|file):/.test(message)) : [];
}
