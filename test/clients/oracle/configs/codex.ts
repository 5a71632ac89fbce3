import { commonEntries, GIT, SAVED, scriptEntries } from "./common.ts";
import { CMD, eachAlone, trial } from "./trial.ts";

const HTTP = { url: "@URL" };
const of = (...args) => trial("codex", ...args);
const PROJECT = { file: "work/.codex/config.toml" };

export const codexTrials = [
  of("entries", {
    ...commonEntries(
      (entry) => entry,
      ({ url, headers = {} }) => ({ url, http_headers: headers }),
      {
        relative_path: ["cwd-relative"],
        literal_placeholder: [
          "env-braces",
          "env-dollar",
          "env-editor",
          "env-unset",
          "arg-braces",
          "arg-unset",
          "header-braces",
          "header-unset",
          "url-braces",
        ],
      },
    ),
    "env-vars": { ...CMD, env_vars: ["T_TOKEN", "T_EMPTY", { name: "T_PLAIN" }] },
    "env-vars-unset": { _warns: ["unset_variable"], ...CMD, env_vars: ["T_UNSET"] },
    bearer: { ...HTTP, bearer_token_env_var: "T_TOKEN" },
    "bearer-unset": { ...HTTP, bearer_token_env_var: "T_UNSET" },
    "bearer-empty": { ...HTTP, bearer_token_env_var: "T_EMPTY" },
    "env-headers": { ...HTTP, env_http_headers: { "X-T": "T_TOKEN" } },
    "env-headers-unset": { _warns: ["unset_variable"], ...HTTP, env_http_headers: { "X-T": "T_UNSET" } },
    headers: { _warns: ["ignored_key"], ...HTTP, headers: { Authorization: "Bearer x" } },
    "no-scheme": { url: "mcp.invalid/mcp" },
    typed: { ...CMD, type: "stdio" },
    off: { ...CMD, enabled: false },
    disabled: { _warns: ["ignored_key"], ...CMD, disabled: true },
    only: { ...CMD, enabled_tools: ["alpha"] },
    "only-misspelt": { ...CMD, enabled_tools: ["alfa"] },
    without: { ...CMD, disabled_tools: ["beta"] },
    timeouts: { ...CMD, startup_timeout_sec: 60.5, tool_timeout_sec: 90, required: false },
    timeout: { _warns: ["ignored_key"], ...CMD, timeout: 60_000 },
  }),
  ...eachAlone("codex", CMD, {
    "env-number": { ...CMD, env: { T_PORT: 3000 } },
    "arg-number": { ...CMD, args: [80] },
    "args-text": { ...CMD, args: "-v" },
    "command-list": { command: ["@CMD"] },
    empty: {},
    both: { ...CMD, ...HTTP },
    token: { ...HTTP, bearer_token: "x" },
    "http-env": { ...HTTP, env: { T_A: "x" } },
    "http-args": { ...HTTP, args: [] },
    "stdio-headers": { ...CMD, http_headers: { "X-T": "1" } },
    "timeout-text": { ...CMD, startup_timeout_sec: "30" },
    "timeout-negative": { ...CMD, tool_timeout_sec: -1 },
    "enabled-text": { ...CMD, enabled: "false" },
    "off-and-wrong": { ...CMD, enabled: false, args: "-v" },
    approval: { ...CMD, default_tools_approval_mode: "always" },
    "tools-list": { ...CMD, tools: ["*"] },
    "env-vars-table": { ...CMD, env_vars: { T_A: "1" } },
    required: { command: "/no/such/program", required: true },
  }),
  of(
    "project file",
    { project: { command: "./bin/@ID" } },
    {
      ...PROJECT,
      around: { ".codex/config.toml": { projects: { "@HOME/work": { trust_level: "trusted" } } } },
    },
  ),
  of("project file, not trusted", { project: CMD }, { ...PROJECT, around: { ".codex/config.toml": "" } }),
  of(
    "project file that changes a user's server",
    { project: { args: ["more"] } },
    {
      ...PROJECT,
      around: {
        ".codex/config.toml": {
          projects: { "@HOME/work": { trust_level: "trusted" } },
          mcp_servers: { project: { command: "@HOME/work/bin/project" } },
        },
      },
    },
  ),
  of("another client's key", { good: CMD }, { beside: (mcpServers) => ({ mcpServers }) }),
  of("byte-order mark", { good: CMD }, { edit: SAVED["byte-order mark"] }),
  of("backslashes", { good: CMD }, { edit: (text) => `${text}log_dir = "C:\\Users\\me"\n` }),
  of(
    "table over several lines",
    { good: CMD },
    { edit: (text) => text.replace("{ ", "{\n").replace(/ }\n$/, ",\n}\n") },
  ),
  of(
    "scripts",
    {
      ...scriptEntries((entry) => entry),
      plus: { ...CMD, _key: "a+b" },
      colon: { ...CMD, _key: "a:b" },
      accent: { ...CMD, _key: "é" },
    },
    {
      ...PROJECT,
      around: { ".codex/config.toml": { projects: { "@HOME/work": { trust_level: "trusted" } } } },
      env: { NO_PROXY: "127.0.0.1", NODE_EXTRA_CA_CERTS: "/dev/null" },
    },
  ),
  of(
    "project file, from below",
    { relative: { command: "./bin/@ID" }, moved: { ...CMD, cwd: "." }, good: CMD },
    {
      ...PROJECT,
      from: "sub",
      around: { ...GIT, ".codex/config.toml": { projects: { "@HOME/work": { trust_level: "trusted" } } } },
    },
  ),
  of(
    "project file, with only a parent trusted",
    { project: CMD },
    { ...PROJECT, around: { ".codex/config.toml": { projects: { "@HOME": { trust_level: "trusted" } } } } },
  ),
  of(
    "odd entries",
    {
      "empty-command": { command: "" },
      "no-tools": { ...CMD, enabled_tools: [] },
      described: { ...CMD, description: "Mine" },
      "env-wins": { ...CMD, env_vars: ["T_PLAIN"], env: { T_PLAIN: "own" } },
      "in-ms": { ...CMD, startup_timeout_ms: 60000 },
      zero: { ...CMD, startup_timeout_sec: 0 },
      "header-twice": { ...HTTP, bearer_token_env_var: "T_TOKEN", http_headers: { Authorization: "Basic x" } },
      "header-break": { _warns: ["ignored_key"], ...HTTP, http_headers: { "X-T": "a\nb" } },
      "token-pasted": { ...HTTP, bearer_token_env_var: "Bearer sk-made-up-0123456789abcdef" },
      "per-tool": { ...CMD, tools: { alpha: { approval_mode: "approve" } } },
      certificates: CMD,
    },
    {
      env: {
        SSL_CERT_FILE: "/etc/ssl/certs/ca-certificates.crt",
        SSL_CERT_DIR: "/etc/ssl/certs",
        REQUESTS_CA_BUNDLE: "/dev/null",
        CURL_CA_BUNDLE: "/dev/null",
        GIT_SSL_CAINFO: "/dev/null",
        PIP_CERT: "/dev/null",
        TZ: "UTC",
        LC_ALL: "C",
      },
    },
  ),
  of(
    "a note among the servers",
    { good: CMD },
    { beside: (servers) => ({ mcp_servers: { note: "Mine", ...servers } }) },
  ),
];
