import * as z from "zod";
import { callsTo, callTo, fullName, levelled, named, searchCall, toolsWithWords } from "../../model/calls.ts";
import type { Conversation } from "../../model/conversation.ts";
import type { ModelRequest, ModelTool, SeenResult } from "../../model/types.ts";
import type { JsonObject } from "../../system/json.ts";
import { clip } from "../../system/words.ts";
import { DEFAULT_KEY } from "../../toolset/listed-server.ts";

/** The key of the probe's server in each client's config. Clients put it in front of its tools' names. */
export const SERVER_KEY = DEFAULT_KEY;

/** Lets a scenario act as the model. Each method works with any client, whichever way that client offers its tools. */
export interface Player {
  /** The request that opened the conversation. */
  readonly first: ModelRequest;
  /** The names of all the tools that the model can get at. The client's own may be among them. */
  names(): Promise<string[]>;
  /** The same tools with their definitions. */
  tools(): Promise<ModelTool[]>;
  /** The tools of any number of servers, among all of the client's own. `words` are for a client that only searches. */
  everyTool(words: () => string): Promise<ModelTool[]>;
  /** A tool by the name that the server gave it. */
  find(name: string): Promise<ModelTool | undefined>;
  /** What the client's own search gives for some words, or `undefined` when it has no search. */
  search(words: string): Promise<ModelTool[] | undefined>;
  /** Calls a tool. The result is empty when `tool` is undefined, or when the client exits without answering. */
  call(tool: ModelTool | undefined, args?: JsonObject): Promise<SeenResult>;
  /** Calls many tools in one turn, whatever comes of it. */
  callAll(calls: readonly { tool: ModelTool; args?: JsonObject }[]): Promise<unknown>;
}

export const NOTHING_SEEN: SeenResult = { id: "", text: "", images: 0, isError: false };

const PREFIX = new RegExp(`(^|_)${SERVER_KEY}_`);
const SERVER_CODE_TOOLS = `ALL_TOOLS.filter((tool) => ${PREFIX}.test(tool.name))`;
/** Code mode cuts a script's output at about 40,000 characters. */
const PIECE = 24_000;
const codeTools = z.array(z.object({ name: z.string(), description: z.string() }));

export function hasServerPrefix(name: string): boolean {
  return PREFIX.test(levelled(name));
}

/** Guesses the client's name for an unlisted tool, by copying the prefix that the client gave to `knownName`. */
export function sibling(known: ModelTool, knownName: string, name: string): ModelTool {
  return { ...known, name: known.name.slice(0, Math.max(0, known.name.length - knownName.length)) + name };
}

export function makePlayer({ first, latest, send, sendAll }: Conversation): Player {
  async function load(query: string, limit: number): Promise<void> {
    const call = searchCall(latest(), query, limit);
    if (call && !(await send(call))) throw new Error("The client ended without answering its own tool search.");
  }

  /** The value of an expression in code mode, fetched in pieces. */
  async function evaluate(expression: string): Promise<unknown> {
    const ascii = String.raw`.replace(/[^ -~]/g, (char) => "\\u" + char.charCodeAt(0).toString(16).padStart(4, "0"))`;
    let json = "";
    for (let length = 1; json.length < length; ) {
      const piece = `json.slice(${json.length}, ${json.length + PIECE})`;
      const source = `const json = JSON.stringify(${expression})${ascii};\ntext("<<" + json.length + "|" + ${piece} + ">>");`;
      const { text } = (await send({ kind: "code", source })) ?? NOTHING_SEEN;
      const [, total, part = ""] = /<<(\d+)\|(.*)>>/s.exec(text) ?? [];
      length = Number(total);
      if (part.length !== Math.min(PIECE, length - json.length)) {
        throw new Error(`Code mode did not return a script's output whole: ${clip(text, 300)}`);
      }
      json += part;
    }
    return JSON.parse(json);
  }

  async function fromCode(expression: string): Promise<ModelTool[]> {
    return codeTools.parse(await evaluate(expression)).map((tool) => ({ ...tool, via: "code" }));
  }

  /** One search loads only so many tools, so it is repeated for as long as it brings any. */
  async function loadDeferred(isWanted: (name: string) => boolean): Promise<void> {
    const held = (): string[] => latest().deferred.filter(isWanted);
    for (let before = Number.POSITIVE_INFINITY; held().length > 0 && held().length < before; ) {
      before = held().length;
      const batch = held().slice(0, 500);
      await load(`select:${batch.join(",")}`, batch.length);
    }
  }

  async function tools(): Promise<ModelTool[]> {
    const { finder } = latest();
    if (finder === "code") return [...latest().tools, ...(await fromCode(SERVER_CODE_TOOLS))];
    if (finder === "ToolSearch") await loadDeferred(hasServerPrefix);
    if (finder === "tool_search") await load(SERVER_KEY, 1_000_000);
    return latest().tools;
  }

  const inView = (name: string): ModelTool | undefined => {
    const visible = latest().tools;
    const prefixed = visible.filter((tool) => hasServerPrefix(fullName(tool)));
    // In a client that prefixes a server's tools, one with no prefix is built in, even if it has the same name.
    const hasPrefixes = prefixed.length > 0 || latest().finder !== undefined;
    return named(hasPrefixes ? prefixed : visible, fullName, name);
  };

  return {
    first,
    tools,
    async everyTool(words) {
      const { finder } = latest();
      if (finder === "code") return [...latest().tools, ...(await fromCode("ALL_TOOLS"))];
      if (finder === "ToolSearch") await loadDeferred((name) => name.startsWith("mcp_"));
      if (finder === "tool_search") await load(words(), 1_000_000);
      return latest().tools;
    },
    callAll: (calls) => sendAll(callsTo(calls)),
    async names() {
      const { finder } = latest();
      if (finder === "tool_search") await tools();
      const source = `${SERVER_CODE_TOOLS}.map((tool) => tool.name)`;
      const inCode = finder === "code" ? z.array(z.string()).parse(await evaluate(source)) : [];
      return [...latest().tools.map(fullName), ...(finder === "ToolSearch" ? latest().deferred : []), ...inCode];
    },
    async find(name) {
      const { finder, deferred } = latest();
      if (!finder || inView(name)) return inView(name);
      if (finder === "code") {
        const ending = `.filter((tool) => tool.name.endsWith("_${levelled(name)}"))`;
        return named(await fromCode(SERVER_CODE_TOOLS + ending), fullName, name);
      }
      const held = named(deferred.filter(hasServerPrefix), String, name);
      if (finder === "tool_search") await load(name, 50);
      else if (held) await load(`select:${held}`, 1);
      return inView(name);
    },
    async search(words) {
      const { finder } = latest();
      if (finder === "code") return fromCode(toolsWithWords(words));
      await load(words, 5);
      return finder && latest().tools.filter(({ via }) => via === "search");
    },
    call: async (tool, args = {}) => (tool && (await send(callTo(tool, args)))) ?? NOTHING_SEEN,
  };
}
