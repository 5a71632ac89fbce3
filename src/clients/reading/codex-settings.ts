/**
 * The settings beside the servers for which Codex refuses its config: those that people write by hand, and those that
 * earlier versions took. https://github.com/openai/codex/blob/main/codex-rs/config/src/config_toml.rs
 */
import * as z from "zod";
import { type DataIssue, examine } from "../../data/issues.ts";
import type { JsonObject } from "../../system/json.ts";
import { objectAt } from "../../system/value-at.ts";
import { textByName, texts } from "./shape.ts";

const some = (shape: z.ZodRawShape): z.ZodType => z.object(shape).partial();
const each = (value: z.ZodType): z.ZodType => z.record(z.string(), value);
const RESERVED_PROVIDERS = ["openai", "ollama", "lmstudio"];

const settings = some({
  model: z.string(),
  review_model: z.string(),
  model_context_window: z.int(),
  model_auto_compact_token_limit: z.int(),
  model_reasoning_effort: z.string(),
  model_reasoning_summary: z.enum(["auto", "concise", "detailed", "none"]),
  model_verbosity: z.enum(["low", "medium", "high"]),
  personality: z.enum(["none", "friendly", "pragmatic"]),
  instructions: z.string(),
  developer_instructions: z.string(),
  approval_policy: z.union([z.enum(["on-request", "on-failure", "never"]), z.object({})]),
  approvals_reviewer: z.enum(["user", "auto_review", "guardian_subagent"]),
  sandbox_mode: z.enum(["read-only", "workspace-write", "danger-full-access"]),
  sandbox_workspace_write: some({ network_access: z.boolean(), writable_roots: texts }),
  shell_environment_policy: some({ inherit: z.enum(["core", "all", "none"]), set: textByName }),
  web_search: z.enum(["disabled", "cached", "indexed", "live"]),
  // A few features take a table.
  features: each(z.union([z.boolean(), z.object({})], { error: "must be true or false." })),
  history: some({ persistence: z.enum(["save-all", "none"]) }),
  file_opener: z.enum(["vscode", "vscode-insiders", "windsurf", "cursor", "none"]),
  hide_agent_reasoning: z.boolean(),
  show_raw_agent_reasoning: z.boolean(),
  project_doc_max_bytes: z.int(),
  project_doc_fallback_filenames: texts,
  tool_output_token_limit: z.int(),
  mcp_oauth_credentials_store: z.enum(["auto", "file", "keyring", "disabled"]),
  mcp_oauth_callback_port: z.int(),
});

/** It ignores these in a project's file. */
const userSettings = some({
  notify: texts,
  profile: z.never({ error: "is no longer supported. Remove it, and start Codex with --profile." }),
  projects: each(some({ trust_level: z.enum(["trusted", "untrusted"]) })),
  model_providers: each(some({ wire_api: z.literal("responses") })),
});

export function codexSettingIssues(root: JsonObject, isProject: boolean): DataIssue[] {
  const reserved = RESERVED_PROVIDERS.filter((name) => !isProject && name in objectAt(root, "model_providers"));
  return [
    ...(isProject ? [settings] : [settings, userSettings]).flatMap((schema) => {
      const read = examine(root, schema);
      return "issues" in read ? read.issues : [];
    }),
    ...reserved.map((name) => ({ path: ["model_providers", name], message: "is built in. Give yours another name." })),
  ];
}
