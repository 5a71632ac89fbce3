import { MODE_NAMES } from "../modes/modes.ts";
import { LIMITS } from "../system/limits.ts";
import { DEFAULT_SEARCH_TOOL } from "../toolset/names.ts";
import { PROTOCOLS } from "../toolset/protocols.ts";
import { either, type Kind, keyword, listOf, onOff, path, whole, words } from "./setting-kinds.ts";

export interface Setting<Value> {
  /** As `--help` shows it. The key in the table is its camelCase form. */
  flag: string;
  variable: string;
  kind: Kind<Value>;
  help: string;
  /** The flag may be given several times. */
  repeats?: true;
  /** Never shown in an error. */
  secret?: true;
}

const DAY_S = 86_400;
const globs = { kind: listOf(words("globs")), repeats: true } as const;
const token: Kind<string> = {
  allowed: "printable ASCII without spaces",
  parse: (text) => /^[!-~]+$/.exec(text.trim())?.[0],
};

/** No flag takes the key, since a command line is seen by every process and written into a client's config. */
export const EMBEDDINGS_KEY = "MCP_EMBEDDINGS_KEY";

const address: Kind<string> = {
  allowed: `an http:// or https:// address, as in http://127.0.0.1:8080/v1, with any key in ${EMBEDDINGS_KEY} instead`,
  parse(text) {
    if (!/^https?:\/\//i.test(text.trim()) || !URL.canParse(text)) return undefined;
    const { username, password, searchParams } = new URL(text);
    const hasKey = username || password || [...searchParams.keys()].some((name) => /key|token|secret/i.test(name));
    return hasKey ? undefined : text.trim();
  },
};

/** Settings of any server. */
export const SERVING_SETTINGS = {
  mode: {
    flag: "--mode <mode>",
    variable: "MCP_MODE",
    kind: keyword(MODE_NAMES),
    help: "full (default), gateway, search, dynamic or dispatch",
  },
  tools: {
    flag: "--tools <n>",
    variable: "MCP_TOOLS",
    kind: whole(0, LIMITS.tools),
    help: "how many fake tools: fewer than 108 truncates, more generates",
  },
  config: { flag: "--config <file>", variable: "MCP_CONFIG", kind: path, help: "serve a mock config (JSON or YAML)" },
  upstream: {
    flag: "--upstream <file>",
    variable: "MCP_UPSTREAM",
    kind: path,
    help: "serve the real servers of an mcpServers file",
  },
  record: {
    flag: "--record <file>",
    variable: "MCP_RECORD",
    kind: path,
    help: "with --upstream: save what passes through as a mock config",
  },
  passthrough: {
    flag: "--passthrough",
    variable: "MCP_PASSTHROUGH",
    kind: onOff,
    help: "with one upstream: change nothing, only log",
  },
  repair: {
    flag: "--repair",
    variable: "MCP_REPAIR",
    kind: onOff,
    help: "with --upstream: repair definitions as lint --fix does",
  },
  pageSize: {
    flag: "--page-size <n|all>",
    variable: "MCP_LIST_PAGE_SIZE",
    kind: either(whole(1, 1_000_000_000), keyword(["all"])),
    help: "items a page (default: 50 for the fake tools, else all)",
  },
  topK: {
    flag: "--top-k <n>",
    variable: "MCP_SEARCH_TOP_K",
    kind: whole(1, LIMITS.tools),
    help: "hits a search (default: 5)",
  },
  searchToolName: {
    flag: "--search-tool-name <name>",
    variable: "MCP_SEARCH_TOOL_NAME",
    kind: words("a name"),
    help: `default: ${DEFAULT_SEARCH_TOOL}`,
  },
  searchToolDescription: {
    flag: "--search-tool-description <text>",
    variable: "MCP_SEARCH_TOOL_DESCRIPTION",
    kind: words("some text"),
    help: "default: derived from the tools",
  },
  embeddingsUrl: {
    flag: "--embeddings-url <url>",
    variable: "MCP_EMBEDDINGS_URL",
    kind: address,
    secret: true,
    help: `rank with this OpenAI-compatible endpoint; its key goes in ${EMBEDDINGS_KEY}`,
  },
  embeddingsModel: {
    flag: "--embeddings-model <name>",
    variable: "MCP_EMBEDDINGS_MODEL",
    kind: words("a name"),
    help: "the model to ask that endpoint for",
  },
  embeddingsWait: {
    flag: "--embeddings-wait <ms>",
    variable: "MCP_EMBEDDINGS_WAIT_MS",
    kind: whole(1, 1000 * DAY_S),
    help: "how long a search waits for it (default: 5000; for the search command, 30000)",
  },
  allow: { flag: "--allow <globs>", variable: "MCP_ALLOW", ...globs, help: "serve only these tools" },
  deny: { flag: "--deny <globs>", variable: "MCP_DENY", ...globs, help: "never list, find or call these tools" },
  pin: {
    flag: "--pin <globs>",
    variable: "MCP_PIN",
    ...globs,
    help: "keep these listed in search, dynamic and dispatch",
  },
  direct: {
    flag: "--direct <globs>",
    variable: "MCP_DIRECT",
    ...globs,
    help: "keep these listed and out of call_tool, so the client can ask about each",
  },
  splitCalls: {
    flag: "--split-calls",
    variable: "MCP_SPLIT_CALLS",
    kind: onOff,
    help: "in dispatch: add call_read_tool, which runs only read-only tools",
  },
  maxFound: {
    flag: "--max-found <n>",
    variable: "MCP_MAX_FOUND",
    kind: whole(1, LIMITS.tools),
    help: "found tools that dynamic keeps listed (default: 30)",
  },
  profile: {
    flag: "--profile <name>",
    variable: "MCP_PROFILE",
    kind: keyword(["agentcore"]),
    help: "agentcore: behave as that gateway was seen to",
  },
  searchQuota: {
    flag: "--search-quota <n>",
    variable: "MCP_SEARCH_QUOTA",
    kind: whole(1, 1_000_000),
    help: "with the profile: searches a minute",
  },
  policyDeny: {
    flag: "--policy-deny <globs>",
    variable: "MCP_POLICY_DENY",
    ...globs,
    help: "with the profile: refuse these tools as a policy does",
  },
  protocol: {
    flag: "--protocol <list>",
    variable: "MCP_PROTOCOL",
    kind: listOf(keyword(PROTOCOLS)),
    repeats: true,
    help: "revisions to offer (default: 2024-11-05 to 2026-07-28)",
  },
  serverName: {
    flag: "--server-name <name>",
    variable: "MCP_SERVER_NAME",
    kind: words("a name"),
    help: "default: the config's name, else claude-desktop-mcp",
  },
  logFile: {
    flag: "--log-file <file>",
    variable: "MCP_LOG_FILE",
    kind: path,
    help: "append events to this file, as well as to stderr",
  },
  logMaxMb: {
    flag: "--log-max-mb <n|none>",
    variable: "MCP_LOG_MAX_MB",
    kind: either(whole(1, 1_000_000), keyword(["none"])),
    help: "move the log to FILE.1 at this size (default: 20 for an installed log, else none)",
  },
  logLevel: {
    flag: "--log-level <level>",
    variable: "MCP_LOG_LEVEL",
    kind: keyword(["info", "debug"]),
    help: "info (default), or debug for every raw message",
  },
} satisfies Record<string, Setting<unknown>>;

/** Settings that need `--http`. */
export const HTTP_SETTINGS = {
  http: {
    flag: "--http <port>",
    variable: "MCP_HTTP_PORT",
    kind: whole(0, 65_535),
    help: "serve over HTTP; 0 picks a port",
  },
  host: { flag: "--host <address>", variable: "MCP_HTTP_HOST", kind: words("an address"), help: "default: 127.0.0.1" },
  allowedHost: {
    flag: "--allowed-host <names>",
    variable: "MCP_ALLOWED_HOST",
    kind: listOf(words("host names")),
    repeats: true,
    help: "more names to accept in Host and Origin",
  },
  stateless: { flag: "--stateless", variable: "MCP_STATELESS", kind: onOff, help: "keep no sessions, for replicas" },
  sessionTtl: {
    flag: "--session-ttl <seconds>",
    variable: "MCP_SESSION_TTL",
    kind: whole(1, 7 * DAY_S),
    help: "end a session after this long idle (default: 1800)",
  },
  maxSessions: {
    flag: "--max-sessions <n>",
    variable: "MCP_MAX_SESSIONS",
    kind: whole(1, 1_000_000),
    help: "default: 1000",
  },
  auth: {
    flag: "--auth <kind>",
    variable: "MCP_AUTH",
    kind: keyword(["none", "bearer", "oauth"]),
    help: "none (default), bearer or oauth",
  },
  token: {
    flag: "--token <token>",
    variable: "MCP_AUTH_TOKEN",
    kind: token,
    secret: true,
    help: "the token that --auth bearer wants",
  },
  tokenTtl: {
    flag: "--token-ttl <seconds>",
    variable: "MCP_TOKEN_TTL",
    kind: whole(1, 365 * DAY_S),
    help: "life of an access token (default: 3600)",
  },
  scope: {
    flag: "--scope <list>",
    variable: "MCP_SCOPE",
    kind: listOf(token),
    repeats: true,
    help: "scopes that a token needs",
  },
  controlToken: {
    flag: "--control-token <token>",
    variable: "MCP_CONTROL_TOKEN",
    kind: token,
    secret: true,
    help: "for the control routes; off loopback, or with --upstream and --auth, they need one",
  },
  signingKey: {
    flag: "--signing-key <text>",
    variable: "MCP_SIGNING_KEY",
    kind: words("some text"),
    secret: true,
    help: "signs tokens and call state; give replicas the same one",
  },
} satisfies Record<string, Setting<unknown>>;

export const SETTINGS = { ...SERVING_SETTINGS, ...HTTP_SETTINGS };

export type SettingName = keyof typeof SETTINGS;

export const SETTING_NAMES = Object.keys(SETTINGS) as SettingName[];

/** The settings that were given, by flag or variable. */
export type Chosen = { [Name in SettingName]?: NonNullable<ReturnType<(typeof SETTINGS)[Name]["kind"]["parse"]>> };

/** `--top-k`. */
export function flagOf(name: SettingName): string {
  return SETTINGS[name].flag.replace(/ .*/, "");
}
