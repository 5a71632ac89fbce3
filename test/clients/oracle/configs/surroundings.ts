/** Good entries, with other settings and other files around them. */
import { GIT } from "./common.ts";
import { CMD, trial } from "./trial.ts";

const LOCAL = { type: "local", command: ["@CMD"] };
const projects = { "@HOME/work": { trust_level: "trusted" } };
const GEMINI_TRUST = { ".gemini/trustedFolders.json": { "@HOME/work": "TRUST_FOLDER" } };
const WRONG_ENTRY = { mcp_servers: { other: { command: "x", env: { PORT: 1 } } } };

/** Each setting with a value that the client takes, and one that it refuses. */
const CODEX = {
  review_model: ["m", 1],
  model_context_window: [200_000, "1"],
  model_auto_compact_token_limit: [100_000, "1"],
  model_reasoning_effort: ["high", 1],
  model_reasoning_summary: ["auto", "short"],
  model_verbosity: ["low", "none"],
  personality: ["none", "dry"],
  instructions: ["Be brief.", 1],
  developer_instructions: ["Be brief.", 1],
  approval_policy: ["on-failure", "untrusted"],
  approvals_reviewer: ["user", "me"],
  sandbox_mode: ["workspace-write", "none"],
  sandbox_workspace_write: [{ network_access: true, writable_roots: [] }, { network_access: "true" }],
  shell_environment_policy: [{ inherit: "all", set: { A: "1" } }, { set: { A: 1 } }],
  web_search: ["disabled", true],
  features: [{ rmcp_client: true }, { rmcp_client: "true" }],
  history: [{ persistence: "none" }, { persistence: "all" }],
  file_opener: ["none", "vim"],
  hide_agent_reasoning: [true, "true"],
  show_raw_agent_reasoning: [true, "true"],
  project_doc_max_bytes: [1, "1"],
  project_doc_fallback_filenames: [[], "a.md"],
  tool_output_token_limit: [9000, "1"],
  mcp_oauth_credentials_store: ["file", "disk"],
  mcp_oauth_callback_port: [4000, "1"],
  notify: [["true"], "true"],
  profile: [undefined, "work"],
  projects: [projects, { "/a": "trusted" }],
  model_providers: [{ mine: { name: "m", wire_api: "responses" } }, { mine: { name: "m", wire_api: "chat" } }],
};
const OPENCODE = {
  model: [{ providerID: "scripted", model: "scripted" }, 1],
  permission: [{ bash: { "git *": "allow" }, edit: "ask" }, { bash: true }],
  tools: [{ write: false }, { write: "deny" }],
  agent: [{ mine: { tools: { write: false }, permission: "ask" } }, { mine: { tools: ["write"] } }],
  autoupdate: ["notify", "no"],
  share: ["disabled", false],
  instructions: [[], "RULES.md"],
  lsp: [false, "off"],
  permissions: [undefined, []],
};

function settingTrials(client, good, settings) {
  const taken = Object.entries(settings).flatMap(([key, [value]]) => (value === undefined ? [] : [[key, value]]));
  return [
    trial(client, "other settings", { good }, { beside: Object.fromEntries(taken) }),
    ...Object.entries(settings).map(([key, [, wrong]]) =>
      trial(client, `other settings: a wrong ${key}`, { good }, { beside: { [key]: wrong } }),
    ),
  ];
}

const beside = (client, title, around, more) =>
  trial(client, `other files: ${title}`, { good: client === "opencode" ? LOCAL : CMD }, { around, ...more });
const inCodePage = (client, _warns) =>
  trial(client, "saved in a code page", { good: { ...CMD, env: { NAME: "café" }, _warns } }, { encoding: "latin1" });

export const surroundingTrials = [
  ...settingTrials("codex", CMD, CODEX),
  ...settingTrials("opencode", LOCAL, OPENCODE),
  trial(
    "codex",
    "other settings: a built-in provider",
    { good: CMD },
    { beside: { model_providers: { ollama: { name: "o" } } } },
  ),
  inCodePage("codex"),
  inCodePage("claude-code", ["encoding"]),
  beside(
    "codex",
    "a wrong entry above",
    { ...GIT, "work/.codex/config.toml": WRONG_ENTRY },
    { beside: { projects }, from: "sub" },
  ),
  beside("codex", "a wrong entry, not trusted", { "work/.codex/config.toml": WRONG_ENTRY }),
  beside(
    "codex",
    "keys that a project cannot set",
    { "work/.codex/config.toml": { profile: "a", notify: "a" } },
    { beside: { projects } },
  ),
  beside(
    "codex",
    "a wrong user file",
    { ".codex/config.toml": { projects, ...WRONG_ENTRY } },
    { file: "work/.codex/config.toml" },
  ),
  beside(
    "codex",
    "a project completes the user's",
    { ".codex/config.toml": { projects, approval_policy: "always", mcp_servers: { good: { args: [] } } } },
    { file: "work/.codex/config.toml", beside: { approval_policy: "never" } },
  ),
  beside("opencode", "a wrong entry above", { "work/opencode.json": { mcp: { other: CMD } } }, { from: "sub" }),
  beside(
    "opencode",
    "a wrong entry above the repository",
    {
      "work/sub/.git/HEAD": GIT["work/.git/HEAD"],
      "work/sub/.git/objects/.keep": "",
      "work/sub/.git/refs/.keep": "",
      "work/opencode.json": "{,",
    },
    { from: "sub" },
  ),
  beside("opencode", "a broken file in ~/.opencode", { ...GIT, ".opencode/opencode.json": "{," }),
  beside("gemini", "a broken project file", { ...GEMINI_TRUST, "work/.gemini/settings.json": '{"ui": {},}' }),
  beside("gemini", "a broken trust file", { ".gemini/trustedFolders.json": '{"@HOME/work": "TRUST_FOLDER",}' }),
  beside("gemini", "a wrong level of trust", {
    ".gemini/trustedFolders.json": { "@HOME/work": "TRUST_FOLDER", "/a": true },
  }),
  beside("claude-code", "the early user file", { ".claude/.config.json": {} }),
  beside("claude-code", "a broken user file", { ".claude.json": "{," }, { file: "work/.mcp.json" }),
  trial(
    "claude-code",
    "other files: settings that do not load",
    { good: { ...CMD, _warns: ["unreadable_settings"] } },
    { around: { ".claude/settings.json": '{"permissions": {"deny": ["mcp__good"]},}' } },
  ),
  trial(
    "claude-code",
    "written as for a shell",
    {
      quoted: { command: "node", args: ['"@CMD"'] },
      words: { command: "node", args: ["@HOME/server.js --stdio"] },
      padded: { command: "@CMD " },
      windows: { command: "cmd", args: ["/c", "@CMD"] },
      own: { ...CMD, args: ["run it", '"so"'] },
    },
    { around: { "server.js": "" } },
  ),
];
