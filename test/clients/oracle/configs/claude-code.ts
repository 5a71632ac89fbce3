import { commonEntries, GIT, SAVED, scriptEntries } from "./common.ts";
import { CMD, trial } from "./trial.ts";

const HTTP = { type: "http", url: "@URL" };
const of = (...args) => trial("claude-code", ...args);
const PROJECT = { file: "work/.mcp.json" };
const trusted = (more) => ({ projects: { "@HOME/work": { hasTrustDialogAccepted: true, ...more } } });

export const claudeCodeTrials = [
  of("entries", {
    ...commonEntries(
      (entry) => entry,
      (entry) => ({ type: "http", ...entry }),
      {
        ignored_key: ["cwd-relative", "cwd-absent", "cwd-tilde", "cwd-variable"],
        literal_placeholder: ["env-dollar", "env-editor"],
        unset_variable: ["env-unset", "arg-unset", "header-unset"],
      },
    ),
    "env-number": { ...CMD, env: { T_PORT: 80 } },
    "env-null": { ...CMD, env: null },
    "arg-number": { ...CMD, args: [80] },
    "args-text": { ...CMD, args: "-v" },
    "command-list": { command: ["@CMD"] },
    empty: {},
    "type-local": { ...CMD, type: "local" },
    "type-stdio": { ...CMD, type: "stdio" },
    "type-upper": { ...HTTP, type: "HTTP" },
    "type-hyphen": { ...HTTP, type: "streamable-http" },
    "type-camel": { ...HTTP, type: "streamableHttp" },
    "no-type": { url: "@URL" },
    "no-scheme": { ...HTTP, url: "mcp.invalid/mcp" },
    both: { _warns: ["ignored_key"], ...CMD, url: "@URL" },
    "http-env": { _warns: ["ignored_key"], ...HTTP, env: { T_A: "1" } },
    "header-number": { ...HTTP, headers: { "X-T": 1 } },
    disabled: { _warns: ["ignored_key"], ...CMD, disabled: true },
    enabled: { _warns: ["ignored_key"], ...CMD, enabled: false },
    environment: { _warns: ["ignored_key"], ...CMD, environment: { T_A: "1" } },
    timeout: { ...CMD, timeout: 60_000 },
    "timeout-text": { ...CMD, timeout: "60000" },
    "timeout-small": { ...CMD, timeout: 60 },
    "timeout-zero": { ...CMD, timeout: 0 },
    "always-load": { ...CMD, alwaysLoad: "yes" },
    filter: { _warns: ["ignored_key"], ...CMD, excludeTools: ["beta"] },
    reserved: { ...CMD, _key: "workspace" },
    "reserved-too": { ...CMD, _key: "computer-use" },
    "project-dir": { command: "${CLAUDE_PROJECT_DIR}/bin/@ID" },
  }),
  of(
    "lists",
    { off: CMD, denied: CMD, "by-command": CMD, "by-url": HTTP, hidden: CMD, "all-hidden": CMD, good: CMD },
    {
      beside: trusted({ disabledMcpServers: ["off"] }),
      around: {
        ".claude/settings.json": {
          deniedMcpServers: [
            { serverName: "denied" },
            { serverCommand: ["@HOME/work/bin/by-command"] },
            { serverUrl: "@SITE/by-*" },
          ],
          permissions: { deny: ["mcp__hidden__beta", "mcp__all-hidden"] },
        },
      },
    },
  ),
  of(
    "allow list",
    { named: CMD, other: CMD },
    { around: { ".claude/settings.json": { allowedMcpServers: [{ serverName: "named" }] } } },
  ),
  of(
    "local scope, from below",
    { local: CMD },
    {
      beside: (mcpServers) => trusted({ mcpServers }),
      around: GIT,
      from: "sub",
    },
  ),
  of(
    "project file",
    { approved: { command: "./bin/@ID", args: ["./bin"] }, rejected: CMD, bad: { ...CMD, env: { T_A: 1 } } },
    {
      ...PROJECT,
      around: {
        ".claude.json": trusted(),
        "work/.claude/settings.local.json": {
          enabledMcpjsonServers: ["approved", "bad"],
          disabledMcpjsonServers: ["rejected"],
        },
      },
    },
  ),
  of("project file, not yet approved", { waiting: CMD }, PROJECT),
  of("project file, with no list", { bare: CMD }, { ...PROJECT, beside: (servers) => servers }),
  of("project file, with a comment", { good: CMD }, { ...PROJECT, edit: SAVED.comment }),
  of("settings file", { misplaced: CMD }, { file: ".claude/settings.json" }),
  ...Object.entries(SAVED).map(([title, edit]) => of(title, { good: CMD }, { edit })),
  of(
    "hidden by a project",
    { shadowed: CMD, good: CMD },
    { around: { "work/.mcp.json": { mcpServers: { shadowed: { command: "/bin/false" } } } } },
  ),
  of("project file, from below", { relative: { command: "./bin/@ID" }, good: CMD }, { ...PROJECT, from: "sub" }),
  of(
    "scripts",
    {
      ...scriptEntries((entry) => entry),
      "project-dir": { command: "${CLAUDE_PROJECT_DIR:-.}/bin/@ID" },
      oauth: { ...HTTP, oauth: true },
      helper: { ...HTTP, headersHelper: "echo {}" },
      chrome: { ...CMD, _key: "claude-in-chrome" },
    },
    PROJECT,
  ),
  of(
    "odd entries",
    {
      "type-null": { ...CMD, type: null },
      "args-null": { ...CMD, args: null },
      "empty-command": { command: "" },
      "stdio-url": { type: "stdio", url: "@URL" },
      "http-command": { ...CMD, type: "http" },
      "sse-to-http": { type: "sse", url: "@URL", _needsStart: true },
      "timeout-fraction": { ...CMD, timeout: 1500.5 },
      described: { ...CMD, description: "Mine", autoApprove: [], disabled: false },
      "oauth-port": { ...HTTP, oauth: { callbackPort: "80" } },
      "url-unset": { ...HTTP, url: "${T_UNSET}/mcp" },
      "header-break": { ...HTTP, headers: { "X-T": "a\nb" } },
      "from-settings": { ...CMD, env: { T_A: "${T_SET}" } },
      "url-spaces": { ...HTTP, url: " @URL " },
      capital: { ...CMD, _key: "Workspace" },
      nested: { mcpServers: { inner: CMD } },
    },
    { around: { ".claude/settings.json": { env: { T_SET: "set" } } } },
  ),
  of(
    "a note among the servers",
    { good: CMD },
    { ...PROJECT, beside: (servers) => ({ $schema: "x", mcpServers: { _comment: "Mine", ...servers } }) },
  ),
  of("empty allow list", { other: CMD }, { around: { ".claude/settings.json": { allowedMcpServers: [] } } }),
];
