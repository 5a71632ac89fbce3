import { commonEntries, GIT, SAVED, scriptEntries } from "./common.ts";
import { eachAlone, SLOW_CMD, trial } from "./trial.ts";

const LOCAL = { type: "local", command: ["@CMD"] };
const REMOTE = { type: "remote", url: "@URL" };
const local = ({ command, args = [], env, cwd }) => ({
  type: "local",
  command: [command, ...args],
  environment: env,
  cwd,
});
const of = (...args) => trial("opencode", ...args);

export const opencodeTrials = [
  of(
    "entries",
    {
      ...commonEntries(local, (entry) => ({ type: "remote", ...entry }), {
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
      }),
      off: { ...LOCAL, enabled: false },
      "only-off": { enabled: false },
      "only-on": { enabled: true },
      "no-command": { ...LOCAL, command: [] },
      "no-scheme": { ...REMOTE, url: "mcp.invalid/mcp" },
      "env-curly": { ...LOCAL, environment: { T_A: "{env:T_TOKEN}", T_B: "{file:key.txt}" } },
      "env-curly-unset": { _warns: ["unset_variable"], ...LOCAL, environment: { T_A: "{env:T_UNSET}" } },
      hidden: LOCAL,
      denied: LOCAL,
      "timeout-seconds": { _needsStart: true, ...local(SLOW_CMD), timeout: 1 },
    },
    {
      beside: { tools: { hidden_beta: false }, permission: { "denied_*": "deny" } },
      around: { ".config/opencode/key.txt": "filed\n" },
    },
  ),
  of("keys of other clients", {
    env: { _warns: ["ignored_key"], ...LOCAL, env: { T_A: "1" } },
    args: { _warns: ["ignored_key"], ...LOCAL, args: ["-v"] },
    disabled: { ...LOCAL, disabled: true },
  }),
  ...eachAlone("opencode", LOCAL, {
    "no-type": { command: "@CMD", args: [] },
    "type-stdio": { ...LOCAL, type: "stdio" },
    "type-http": { ...REMOTE, type: "http" },
    "command-text": { ...LOCAL, command: "@CMD" },
    "wrong-but-on": { ...LOCAL, command: "@CMD", enabled: true },
    "env-number": { ...LOCAL, environment: { T_PORT: 80 } },
    "timeout-text": { ...LOCAL, timeout: "60000" },
    "oauth-true": { ...REMOTE, oauth: true },
    "file-absent": { ...LOCAL, environment: { T_A: "{file:absent.txt}" } },
  }),
  of("another client's key", { good: LOCAL }, { beside: (mcpServers) => ({ mcpServers }) }),
  of("nested list", { good: LOCAL }, { beside: (servers) => ({ mcp: { servers } }) }),
  of("project file", { project: { ...LOCAL, command: ["./bin/@ID"] } }, { file: "work/opencode.json" }),
  of(
    "saved loosely",
    { good: LOCAL },
    { edit: (text) => Object.values(SAVED).reduce((saved, edit) => edit(saved), text) },
  ),
  of(
    "hidden by a project",
    { shadowed: LOCAL, good: LOCAL },
    { around: { "work/opencode.json": { mcp: { shadowed: { enabled: false } } } } },
  ),
  of("scripts", scriptEntries(local), { file: "work/opencode.json" }),
  of(
    "project file, from below",
    { relative: { ...LOCAL, command: ["./bin/@ID"] }, good: LOCAL },
    { file: "work/opencode.json", from: "sub", around: GIT },
  ),
  of(
    "variable with a quote",
    { quoted: { ...LOCAL, environment: { T_A: "{env:T_QUOTE}" } } },
    { env: { T_QUOTE: 'a"b' } },
  ),
  of("disabled as false", { on: { ...LOCAL, disabled: false }, times: { ...LOCAL, timeout: { startup: 60000 } } }),
  of("odd entries", {
    "no-oauth": { ...REMOTE, oauth: false },
    described: { ...LOCAL, description: "Mine" },
    "url-unset": { ...REMOTE, url: "{env:T_UNSET}/mcp" },
    "header-curly": { ...REMOTE, headers: { Authorization: "Bearer {env:T_TOKEN}" } },
    "both-switches": { ...LOCAL, enabled: true, disabled: true },
    "off-in-form": { type: "stdio", enabled: false },
  }),
  of("a note among the servers", { good: LOCAL }, { beside: (servers) => ({ mcp: { _comment: "Mine", ...servers } }) }),
  of(
    "project file that switches a user's server on",
    { project: { enabled: true } },
    {
      file: "work/opencode.json",
      around: {
        ".config/opencode/opencode.json": {
          mcp: { project: { type: "local", command: ["@HOME/work/bin/project"], enabled: false } },
        },
      },
    },
  ),
  of(
    "project file between the files that it outranks and those that outrank it",
    { outranks: { ...LOCAL, enabled: true }, shadowed: LOCAL, "by-dot-folder": LOCAL },
    {
      file: "work/opencode.json",
      around: {
        "opencode.jsonc": { mcp: { outranks: { enabled: false } } },
        ".opencode/opencode.json": { mcp: { shadowed: { enabled: false } } },
        "work/.opencode/opencode.json": { mcp: { "by-dot-folder": { enabled: false } } },
      },
    },
  ),
];
