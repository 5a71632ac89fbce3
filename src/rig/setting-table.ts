import { MODE_NAMES } from "../modes/modes.ts";
import { LIMITS } from "../system/limits.ts";
import { DEFAULT_SEARCH_TOOL } from "../toolset/names.ts";
import { PROTOCOLS } from "../toolset/protocols.ts";
import {
  either,
  holdsCredentials,
  type Kind,
  keyword,
  listOf,
  onOff,
  path,
  seconds,
  webAddress,
  whole,
  words,
} from "./setting-kinds.ts";

export interface Setting<Value> {
  /** As `--help` shows it. The key in the table is its camelCase form. */
  flag: string;
  variable: string;
  kind: Kind<Value>;
  help: string;
  /** Its default under `--profile`, for the help of the commands that have that flag. */
  withProfile?: number;
  /** The flag may be given several times. */
  repeats?: true;
  /** Never shown in an error. */
  secret?: true;
  /** Another setting replaces it, so `--help` leaves it out. */
  hidden?: true;
}

const DAY_S = 86_400;
const globs = { kind: listOf(words("globs")), repeats: true } as const;
export const token: Kind<string> = {
  allowed: "printable ASCII without spaces",
  parse: (text) => /^[!-~]+$/.exec(text.trim())?.[0],
};

/** No flag takes the key, since a command line is seen by every process and written into a client's config. */
export const EMBEDDINGS_KEY = "MCP_EMBEDDINGS_KEY";

const address: Kind<string> = {
  allowed: `an http:// or https:// address, as in http://127.0.0.1:8080/v1, with any key in ${EMBEDDINGS_KEY} instead`,
  parse(text) {
    const url = webAddress(text);
    return url && !holdsCredentials(url) ? text.trim() : undefined;
  },
};

/** Settings of any server. */
export const SERVING_SETTINGS = {
  mode: {
    flag: "--mode <mode>",
    variable: "MCP_MODE",
    kind: keyword(MODE_NAMES),
    help: "full (default) lists every tool; gateway, those and a search tool; search, only that; dynamic, that and what it found; dispatch, that and call_tool",
  },
  tools: {
    flag: "--tools <n>",
    variable: "MCP_TOOLS",
    kind: whole(0, LIMITS.tools),
    help: "how many fake tools; fewer truncates, more generates (default: 108)",
  },
  config: {
    flag: "--config <file>",
    variable: "MCP_CONFIG",
    kind: path,
    help: "the tools of a mock config, a recording or a saved tools/list result (JSON or YAML)",
  },
  upstream: {
    flag: "--upstream <file>",
    variable: "MCP_UPSTREAM",
    kind: path,
    help: "the real servers in a client's config file",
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
    help: "items a page, in every kind of list (default: 50 for the fake tools, else all)",
    withProfile: 30,
  },
  topK: {
    flag: "--top-k <n>",
    variable: "MCP_SEARCH_TOP_K",
    kind: whole(1, LIMITS.tools),
    help: "hits a search (default: 5)",
    withProfile: 10,
  },
  searchToolName: {
    flag: "--search-tool-name <name>",
    variable: "MCP_SEARCH_TOOL_NAME",
    kind: words("a name"),
    help: `what the search tool is called (default: ${DEFAULT_SEARCH_TOOL})`,
  },
  searchToolDescription: {
    flag: "--search-tool-description <text>",
    variable: "MCP_SEARCH_TOOL_DESCRIPTION",
    kind: words("some text"),
    help: "what the model reads about it (default: derived from the tools)",
  },
  embeddingsUrl: {
    flag: "--embeddings-url <url>",
    variable: "MCP_EMBEDDINGS_URL",
    kind: address,
    secret: true,
    help: `rank with this OpenAI-compatible endpoint; its key goes in ${EMBEDDINGS_KEY} (default: the built-in ranking)`,
  },
  embeddingsModel: {
    flag: "--embeddings-model <name>",
    variable: "MCP_EMBEDDINGS_MODEL",
    kind: words("a name"),
    help: "the model to ask that endpoint for (default: none is named)",
  },
  embeddingsTimeout: {
    flag: "--embeddings-timeout <seconds>",
    variable: "MCP_EMBEDDINGS_TIMEOUT",
    kind: seconds,
    help: "how long a search waits for that endpoint, before it ranks without it (default: 5; for the search command, 30)",
  },
  embeddingsWait: {
    flag: "--embeddings-wait <ms>",
    variable: "MCP_EMBEDDINGS_WAIT_MS",
    kind: whole(1, 1000 * DAY_S),
    hidden: true,
    help: "--embeddings-timeout, in milliseconds",
  },
  allow: { flag: "--allow <globs>", variable: "MCP_ALLOW", ...globs, help: "serve only these tools (default: all)" },
  deny: {
    flag: "--deny <globs>",
    variable: "MCP_DENY",
    ...globs,
    help: "never list, find or call these tools; it beats every other flag",
  },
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
    help: "found tools that dynamic keeps listed (default: 30, or --top-k if that is more)",
  },
  profile: {
    flag: "--profile <name>",
    variable: "MCP_PROFILE",
    kind: keyword(["agentcore"]),
    help: "agentcore: behave as an AgentCore Gateway was seen to, in gateway mode",
  },
  searchQuota: {
    flag: "--search-quota <n>",
    variable: "MCP_SEARCH_QUOTA",
    kind: whole(1, 1_000_000),
    help: "with the profile: refuse searches past this many a minute (default: no limit)",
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
    help: `revisions to offer, of ${PROTOCOLS.join(", ")} (default: all)`,
  },
  serverName: {
    flag: "--server-name <name>",
    variable: "MCP_SERVER_NAME",
    kind: words("a name"),
    help: "the name that clients are told (default: the config's name, else claude-desktop-mcp)",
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
    help: "serve /mcp and /sse on this port; 0 picks one (default: stdio)",
  },
  host: {
    flag: "--host <address>",
    variable: "MCP_HTTP_HOST",
    kind: words("an address"),
    help: "the address to bind (default: 127.0.0.1)",
  },
  allowedHost: {
    flag: "--allowed-host <names>",
    variable: "MCP_ALLOWED_HOST",
    kind: listOf(words("host names")),
    repeats: true,
    help: "names to accept in Host and Origin, besides loopback and the address bound",
  },
  stateless: { flag: "--stateless", variable: "MCP_STATELESS", kind: onOff, help: "keep no sessions, for replicas" },
  sessionTtl: {
    flag: "--session-ttl <seconds>",
    variable: "MCP_SESSION_TTL",
    kind: whole(1, 7 * DAY_S),
    help: "end a session after this long idle (default: 1800; the profile keeps sessions only if this is given)",
  },
  maxSessions: {
    flag: "--max-sessions <n>",
    variable: "MCP_MAX_SESSIONS",
    kind: whole(1, 1_000_000),
    help: "past this many, the session idle longest ends (default: 1000)",
  },
  auth: {
    flag: "--auth <kind>",
    variable: "MCP_AUTH",
    kind: keyword(["none", "bearer", "oauth"]),
    help: "how clients sign in: none (default), bearer or oauth",
  },
  token: {
    flag: "--token <token>",
    variable: "MCP_AUTH_TOKEN",
    kind: token,
    secret: true,
    help: "the token that --auth bearer wants (default: made up, and printed)",
  },
  tokenTtl: {
    flag: "--token-ttl <seconds>",
    variable: "MCP_TOKEN_TTL",
    kind: whole(1, 365 * DAY_S),
    help: "with --auth oauth: the life of an access token (default: 3600)",
  },
  scope: {
    flag: "--scope <list>",
    variable: "MCP_SCOPE",
    kind: listOf(token),
    repeats: true,
    help: "with --auth oauth: scopes that a token needs (default: none)",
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
    help: "signs tokens and call state; give replicas the same one (default: made up at each start)",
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
