import { commonEntries, GIT, SAVED, scriptEntries } from "./common.ts";
import { CMD, SLOW_CMD, trial } from "./trial.ts";

const HTTP = { type: "http", url: "@URL" };
const of = (...args) => trial("copilot", ...args);

export const copilotTrials = [
  of("entries", {
    ...commonEntries(
      (entry) => ({ type: "local", args: [], tools: ["*"], ...entry }),
      (entry) => ({ type: "http", tools: ["*"], ...entry }),
      {
        relative_path: ["cwd-relative"],
        literal_placeholder: ["env-editor"],
        unset_variable: ["env-unset", "arg-unset", "header-unset"],
      },
    ),
  }),
  of(
    "forms",
    {
      least: CMD,
      "type-stdio": { ...CMD, type: "stdio" },
      "no-type": { url: "@URL" },
      only: { ...CMD, tools: ["alpha"] },
      none: { ...CMD, tools: [] },
      disabled: { ...CMD, disabled: true },
      enabled: { _warns: ["ignored_key"], ...CMD, enabled: false },
      environment: { _warns: ["ignored_key"], ...CMD, environment: { T_A: "1" } },
      "env-name": { ...CMD, env: { T_A: "T_PLAIN" } },
      "timeout-seconds": { _needsStart: true, ...SLOW_CMD, timeout: 1 },
      off: CMD,
    },
    { around: { ".copilot/settings.json": { disabledMcpServers: ["off"] } } },
  ),
  of("wrong values", {
    good: CMD,
    "env-number": { ...CMD, env: { T_PORT: 80 } },
    "env-null": { ...CMD, env: null },
    "arg-number": { ...CMD, args: [80] },
    "args-text": { ...CMD, args: "-v" },
    "command-list": { command: ["@CMD"] },
    empty: {},
    both: { _warns: ["ignored_key"], ...CMD, url: "@URL" },
    "type-hyphen": { ...HTTP, type: "streamable-http" },
    "type-remote": { ...HTTP, type: "remote" },
    "no-scheme": { ...HTTP, url: "mcp.invalid/mcp" },
    "header-number": { ...HTTP, headers: { "X-T": 1 } },
    "timeout-text": { ...CMD, timeout: "60000" },
    "tools-text": { ...CMD, tools: "*" },
  }),
  of(
    "project file",
    { project: { command: "./bin/@ID" } },
    { file: "work/.mcp.json", around: { ".copilot/config.json": { trustedFolders: ["@HOME/work"] } } },
  ),
  of(
    "project file, with no list",
    { bare: CMD },
    {
      file: "work/.github/mcp.json",
      beside: (servers) => servers,
      around: { ".copilot/config.json": { trustedFolders: ["@HOME/work"] } },
    },
  ),
  of("project file, not trusted", { project: CMD }, { file: "work/.mcp.json" }),
  of("another client's key", { good: CMD }, { beside: (servers) => ({ servers }) }),
  ...Object.entries(SAVED).map(([title, edit]) => of(title, { good: CMD }, { edit })),
  of(
    "hidden by a project",
    { shadowed: CMD, good: CMD },
    {
      around: {
        ".copilot/config.json": { trustedFolders: ["@HOME"] },
        "work/.mcp.json": { mcpServers: { shadowed: { command: "/bin/false" } } },
      },
    },
  ),
  of(
    "project file, from below",
    { relative: { command: "./bin/@ID" }, good: CMD },
    {
      file: "work/.mcp.json",
      from: "sub",
      around: { ...GIT, ".copilot/config.json": { trustedFolders: ["@HOME/work"] } },
    },
  ),
  of(
    "scripts",
    {
      ...scriptEntries((entry) => entry),
      script: { ...scriptEntries((entry) => entry).script, _warns: ["relative_path"] },
      "both-absent": { command: "/no/such/program", url: "@URL" },
      "type-upper": { ...HTTP, type: "HTTP" },
      "type-camel": { ...HTTP, type: "streamableHttp" },
      "timeout-zero": { ...CMD, timeout: 0 },
      pattern: { ...CMD, tools: ["al*"] },
      "env-lower": {
        _warns: ["unset_variable"],
        ...CMD,
        env: { T_A: "$t_lower", T_B: "${t_lower}", T_C: "t_lower", T_D: "$T_UNSET" },
      },
    },
    { env: { t_lower: "low" } },
  ),
  of("odd entries", {
    "empty-command": { command: "" },
    "http-command": { ...CMD, type: "http" },
    "stdio-url": { type: "stdio", url: "@URL" },
    described: { ...CMD, description: "Mine" },
    "type-null": { ...CMD, type: null },
    "timeout-fraction": { ...CMD, timeout: 60000.5 },
    "cwd-empty": { ...CMD, cwd: "" },
    "disabled-text": { ...CMD, disabled: "yes" },
    "star-and-name": { ...CMD, tools: ["*", "alpha"] },
    "header-dollar": { ...HTTP, headers: { "X-T": "$T_PLAIN" } },
    "header-name": { ...HTTP, headers: { "X-T": "T_PLAIN" } },
  }),
  of(
    "a note among the servers",
    { good: CMD },
    { beside: (servers) => ({ mcpServers: { _comment: "Mine", ...servers } }) },
  ),
];
