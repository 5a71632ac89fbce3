import { commonEntries, SAVED, scriptEntries } from "./common.ts";
import { CMD, SLOW_CMD, trial } from "./trial.ts";

const trusting = (around) => ({ ".gemini/trustedFolders.json": { "@HOME/work": "TRUST_FOLDER" }, ...around });
const of = (title, entries, options = {}) =>
  trial("gemini", title, entries, { ...options, around: trusting(options.around) });

export const geminiTrials = [
  of(
    "entries",
    {
      ...commonEntries(
        (entry) => entry,
        ({ url, headers }) => ({ httpUrl: url, headers }),
        {
          relative_path: ["cwd-relative"],
          ignored_key: ["env-python"],
          unset_variable: ["env-editor", "env-unset", "env-password", "arg-unset", "header-unset"],
        },
      ),
      url: { url: "@URL" },
      typed: { url: "@URL", type: "http" },
      both: { command: "/no/such/program", url: "@URL" },
      "no-scheme": { httpUrl: "mcp.invalid/mcp" },
      empty: {},
      only: { ...CMD, includeTools: ["alpha"] },
      without: { ...CMD, excludeTools: ["beta"] },
      hidden: CMD,
      excluded: CMD,
      "Switched-Off": CMD,
      "env-file": { ...CMD, env: { T_A: "$T_FILED" } },
      "timeout-seconds": { _needsStart: true, ...SLOW_CMD, timeout: 1 },
    },
    {
      beside: { mcp: { excluded: ["excluded"] }, tools: { exclude: ["mcp_hidden_beta"] } },
      around: {
        ".gemini/mcp-server-enablement.json": { "switched-off": { enabled: false } },
        "work/.env": "T_FILED=filed\n",
      },
    },
  ),
  of("entries outside its schema", {
    good: CMD,
    disabled: { _warns: ["ignored_key"], ...CMD, disabled: true },
    transport: { _warns: ["ignored_key"], httpUrl: "@URL", transport: "http" },
    "server-url": { serverUrl: "@URL" },
    "type-local": { _warns: ["invalid_entry"], ...CMD, type: "local" },
    "type-hyphen": { _warns: ["invalid_entry"], url: "@URL", type: "streamable-http" },
    "env-number": { ...CMD, env: { T_PORT: 80 } },
    "env-true": { ...CMD, env: { T_ON: true } },
    "env-null": { _warns: ["invalid_entry"], ...CMD, env: null },
    "arg-number": { _warns: ["invalid_entry"], ...CMD, args: [80] },
    "args-text": { _warns: ["invalid_entry"], ...CMD, args: "-v" },
    "command-list": { command: ["@CMD"] },
    "header-number": { httpUrl: "@URL", headers: { "X-T": 1 } },
    "timeout-text": { ...CMD, timeout: "60000" },
    "trust-text": { _warns: ["invalid_entry"], ...CMD, trust: "yes" },
    "only-text": { ...CMD, includeTools: "alpha" },
  }),
  of("allow list", { named: CMD, other: CMD }, { beside: { mcp: { allowed: ["named"] } } }),
  of("empty allow list", { good: CMD }, { beside: { mcp: { allowed: [] } } }),
  trial("gemini", "folder not trusted", { good: CMD }),
  trial("gemini", "trust switched off", { good: CMD }, { beside: { security: { folderTrust: { enabled: false } } } }),
  of("project file", { project: { command: "./bin/@ID" } }, { file: "work/.gemini/settings.json" }),
  ...Object.entries(SAVED).map(([title, edit]) => of(title, { good: CMD }, { edit })),
  of(
    "hidden by a project",
    { shadowed: CMD, good: CMD },
    { around: { "work/.gemini/settings.json": { mcpServers: { shadowed: { command: "/bin/false" } } } } },
  ),
  of(
    "scripts",
    {
      ...scriptEntries((entry) => entry),
      escaped: { ...CMD, env: { T_PASSWORD: "pa\\$sw0rd" } },
      "env-zero": { _warns: ["invalid_entry"], ...CMD, env: { T_A: 0, T_B: false } },
      inherited: { _warns: ["unset_variable"], ...CMD, env: { T_A: "$T_DOLLAR" } },
    },
    { file: "work/.gemini/settings.json", env: { T_DOLLAR: "a$b" } },
  ),
  of(
    "odd entries",
    {
      "no-tools": { ...CMD, includeTools: [] },
      "with-arguments": { ...CMD, includeTools: ["alpha(x)"] },
      "exclude-text": { ...CMD, excludeTools: "beta" },
      "empty-command": { command: "" },
      "cwd-empty": { ...CMD, cwd: "" },
      "env-text": { _warns: ["invalid_entry"], ...CMD, env: "T_A=1" },
      price: { ...CMD, env: { T_A: "$5 or 5$" } },
      allowed: { ...CMD, env: { T_A: "${T_UNSET:-}" } },
      Upper: CMD,
      "timeout-zero": { ...CMD, timeout: 0 },
      "http-command": { ...CMD, type: "http" },
      denied: CMD,
    },
    {
      beside: { mcp: { excluded: ["upper"] } },
      around: {
        ".gemini/policies/mine.toml":
          '[[rule]]\nmcpName = "denied"\ntoolName = "beta"\ndecision = "deny"\npriority = 100\n',
      },
    },
  ),
  of(
    "a note among the servers",
    { good: CMD },
    { beside: (servers) => ({ mcpServers: { _comment: "Mine", ...servers } }) },
  ),
];
