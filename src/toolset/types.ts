import type {
  CallToolResult,
  CompleteRequestParams,
  CompleteResult,
  GetPromptResult,
  InputRequest,
  LoggingLevel,
  Prompt,
  ReadResourceResult,
  Resource,
  ResourceTemplateType,
} from "@modelcontextprotocol/server";
import type { Emit } from "../events/schema.ts";
import type { JsonObject } from "../system/json.ts";
import type { CallCarrier, Carrier, Front } from "./carrier.ts";
import type { Fault, FaultSetting } from "./fault.ts";
import type { Eras } from "./listed-server.ts";

/** A tool as it goes on the wire. Keys that we do not know pass through. */
export interface ToolDefinition {
  name: string;
  description?: string;
  inputSchema: JsonObject;
  outputSchema?: JsonObject;
  [key: string]: unknown;
}

/** A definition, and what the rig knows about it that a client never sees. Never changed once made. */
export interface Tool {
  readonly definition: ToolDefinition;
  /** The service that it belongs to: its prefix in `gateway` mode, and a heading in the search tool's description. */
  readonly target?: string;
  /** The part after `target___` in `gateway` mode, when that is not the whole name. */
  readonly shortName?: string;
  /** Behind the front: the key of its real server, and the name that it has there. */
  readonly origin?: { readonly server: string; readonly name: string };
  /** Another name that it answers to, when the listed one was changed to suit the clients. */
  readonly longName?: string;
  /** More words to find it by. */
  readonly tags?: readonly string[];
}

export type ToolResult = CallToolResult;

/** What one request may do while it runs. */
export interface CallContext {
  /** The tool's name as the client knows it, when a mode renamed it. */
  readonly calledAs?: string;
  /** Aborts when the client cancels or goes away. */
  readonly signal: AbortSignal;
  /** Tells the client of progress, if it asked for that. */
  progress(progress: number, total?: number, message?: string): Promise<void>;
  /** Sends a log notification, if the client's level lets it through. */
  log(level: LoggingLevel, data: unknown, logger?: string): Promise<void>;
  /**
   * The client's answers to elicitation, sampling or roots requests, by the same keys. Until it has answered, this
   * throws; the server then asks, and runs the request again from its start. Let that throw pass.
   */
  ask(questions: Record<string, InputRequest>): Record<string, unknown>;
  /** Computes a JSON value on a request's first run, and gives the same one back on the reruns that `ask` causes. */
  once<T>(key: string, compute: () => T): T;
  /** For a toolset with a `front`. */
  readonly carrier?: CallCarrier;
  /** Writes an event that belongs to this client. */
  readonly emit: Emit;
}

/** A change that the client should hear of. `reason` goes into the `list_changed` event. */
export type Change = { list: "tools" | "resources" | "prompts"; reason: string } | { resourceUpdated: string };

/** The client that a Toolset was opened for. Stateless HTTP requests share one. */
export interface Connection {
  /** Tells the client of a change. An updated resource is announced only if the client subscribed to it. */
  notify(change: Change): Promise<void>;
  /** Settles when the client has next fetched the tool listing, or after `ms`. */
  listedAgain(ms: number): Promise<void>;
  /** For what belongs to no request. Only a handshake client with a session has one. */
  carrier?(): Carrier | undefined;
  /** Writes an event that belongs to this client. */
  readonly emit: Emit;
}

export interface Resources {
  list(): readonly Resource[];
  templates(): readonly ResourceTemplateType[];
  /** `undefined` when there is no such resource. */
  read(uri: string, context: CallContext): Promise<ReadResourceResult | undefined>;
}

export interface Prompts {
  list(): readonly Prompt[];
  /** `undefined` when there is no such prompt. */
  get(name: string, args: Record<string, string>, context: CallContext): Promise<GetPromptResult | undefined>;
}

/**
 * Lists tools and answers calls, for one client. Sources make one, modes wrap one, the server serves one.
 * It is a plain object whose methods do not use `this`, so a mode can spread it.
 */
export interface Toolset {
  /** The server waits for this before each request but the handshake. */
  ready?(): Promise<void>;
  /** What the client is told when it connects, in place of the source's instructions. */
  instructions?(): string | undefined;
  /**
   * The tools to list. Return the same array until the listing changes, and share it among connections where you can:
   * name lookups, footprints and the search index are kept for each array.
   */
  list(): readonly Tool[];
  /**
   * Runs a tool, listed or not. Throws `UnknownToolError`, `InvalidArgumentsError` (see `checkArguments`),
   * or `RpcError` for a JSON-RPC error. A tool that fails returns `isError: true`.
   */
  call(name: string, args: JsonObject, context: CallContext): Promise<ToolResult>;
  /** The real tool behind a call that only forwards, for the event log. */
  unwrap?(name: string, args: JsonObject): { name: string; args: unknown } | undefined;
  /** Whether a tool of this name exists, and the user's settings keep it from the client. */
  withholds?(name: string): boolean;
  /** The other names of a tool whose name was shortened, for the event log. */
  aliases?(name: string): string[] | undefined;
  /** The name that the source gave a tool, when a mode renamed it. */
  sourceName?(name: string): string;
  /** A call's arguments as the event log may show them, when this toolset knows of secrets that names do not give away. */
  redact?(name: string, args: JsonObject): JsonObject;
  /** It answers the resource, template and prompt lists with empty ones, though it declares neither capability. */
  readonly answersEmptyLists?: boolean;
  resources?: Resources;
  prompts?: Prompts;
  complete?(params: CompleteRequestParams, context: CallContext): Promise<CompleteResult["completion"]>;
  readonly front?: Front;
  /** The client has gone. */
  close?(): void;
}

/** Where toolsets come from: the catalog, a config, real servers or the agent. One lives as long as its server. */
export interface Source {
  /** The server's name, version and instructions, when the source has its own. */
  readonly name?: string;
  readonly version?: string;
  readonly instructions?: string;
  /** How many tools it holds now. */
  size(): number;
  /** Whether calls may ask the client for input, or report progress or logs: plain JSON over HTTP cannot carry those. */
  readonly streams?: boolean;
  /** Misbehaviour to put on the wire. */
  readonly faults?: readonly Fault[];
  /** A warning for each of those that would do nothing when served this way. */
  idleFaults?(served: FaultSetting): string[];
  /** A real server's opening and pages, to send in place of those that the toolset would give. */
  readonly replays?: Eras;
  /** Why a tool must be withheld: a call of one of the `ways` to run it would escape a rule that the client has for it. */
  bypassedRule?(tool: Tool, ways: readonly string[]): string | undefined;
  open(connection: Connection): Toolset;
  /** Forgets what it counts across clients. */
  reset?(): void;
  /** Ends whatever it started. */
  close?(): Promise<void>;
}
