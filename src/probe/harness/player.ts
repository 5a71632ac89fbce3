import * as z from "zod";
import { callsTo, callTo, fullName, levelled, named, searchCall, toolsWithWords } from "../../model/calls.ts";
import type { Conversation } from "../../model/conversation.ts";
import { BRIDGE } from "../../model/search-tools.ts";
import type { ModelRequest, ModelTool, SeenResult } from "../../model/types.ts";
import type { JsonObject } from "../../system/json.ts";
import { clip } from "../../system/words.ts";
import { DEFAULT_KEY } from "../../toolset/listed-server.ts";
import { CannotJudge } from "../scenario.ts";
import { callTogether } from "./call-together.ts";

/** The key of the probe's server in each client's config. Clients put it in front of its tools' names. */
export const SERVER_KEY = DEFAULT_KEY;

/** Lets a scenario act as the model. Each method works with any client, whichever way that client offers its tools. */
export interface Player extends Pick<Conversation, "latest" | "sendAll"> {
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
  /** The first tool whose name fits, which may be one of the client's own. */
  findBuiltIn(name: RegExp): Promise<ModelTool | undefined>;
  /** What the client's own search gives for some words, or `undefined` when it has no search. */
  search(words: string): Promise<ModelTool[] | undefined>;
  /** Calls a tool. The result is empty when `tool` is undefined, or when the client exits without answering. */
  call(tool: ModelTool | undefined, args?: JsonObject): Promise<SeenResult>;
  /** Calls many tools in one turn, whatever comes of it. */
  callAll(calls: readonly { tool: ModelTool; args?: JsonObject }[]): Promise<unknown>;
  /** Calls one tool several times in one turn, and gives the text that the client paired with each call. */
  callTogether(tool: ModelTool, args: readonly JsonObject[]): Promise<string[]>;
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

export function makePlayer({ first, latest, send, sendTogether, sendAll }: Conversation): Player {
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
    const isPrinted = latest().finder === BRIDGE.call;
    for (let size = isPrinted ? BRIDGE.most : 500; held().length > 0; ) {
      const before = held().length;
      const batch = held().slice(0, size);
      await load(`select:${batch.join(",")}`, batch.length);
      if (held().length < before) continue;
      if (!isPrinted) return;
      // Definitions that are printed are cut as any long result is.
      if (batch.length === 1) throw new CannotJudge(`the client's search printed no whole definition of ${batch[0]}`);
      size = 1;
    }
  }

  /** Loads every tool that a search can give: by name where the client names them, and else by `words`. */
  async function loadAll(isWanted: (name: string) => boolean, words: () => string): Promise<void> {
    const { finder } = latest();
    if (finder === "ToolSearch" || finder === BRIDGE.call) await loadDeferred(isWanted);
    if (finder === "tool_search") await load(words(), 1_000_000);
    if (finder === "tool_search_tool" && latest().deferred.some(isWanted)) await load(".", 1_000_000);
  }

  async function tools(): Promise<ModelTool[]> {
    if (latest().finder === "code") return [...latest().tools, ...(await fromCode(SERVER_CODE_TOOLS))];
    await loadAll(hasServerPrefix, () => SERVER_KEY);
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
    latest,
    sendAll,
    tools,
    async everyTool(words) {
      const { finder } = latest();
      if (finder === "code") return [...latest().tools, ...(await fromCode("ALL_TOOLS"))];
      // Copilot CLI has only the server's key for a prefix.
      await loadAll((name) => finder === "tool_search_tool" || name.startsWith("mcp_"), words);
      return latest().tools;
    },
    callAll: (calls) => sendAll(callsTo(calls)),
    callTogether: (tool, args) => callTogether({ send, sendTogether }, tool, args),
    async findBuiltIn(name) {
      const shown = (): ModelTool | undefined => latest().tools.find((tool) => name.test(tool.name));
      if (shown()) return shown();
      if (latest().finder === "code") return (await fromCode(`ALL_TOOLS.filter((tool) => ${name}.test(tool.name))`))[0];
      const held = latest().deferred.find((each) => name.test(each));
      if (held)
        await loadAll(
          (each) => each === held,
          () => held,
        );
      return shown();
    },
    async names() {
      const { finder } = latest();
      if (finder === "tool_search") await tools();
      const source = `${SERVER_CODE_TOOLS}.map((tool) => tool.name)`;
      const inCode = finder === "code" ? z.array(z.string()).parse(await evaluate(source)) : [];
      // Codex holds back whole namespaces, and the others each tool by its name.
      const held = finder && finder !== "code" && finder !== "tool_search" ? latest().deferred : [];
      return [...latest().tools.map(fullName), ...held, ...inCode];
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
      else if (held && finder === "tool_search_tool") await load(held, 50);
      else if (held) await loadDeferred((each) => each === held);
      return inView(name);
    },
    async search(words) {
      const { finder } = latest();
      if (finder === "code") return fromCode(toolsWithWords(words));
      await load(words, 5);
      return finder && latest().tools.filter(({ via }) => via !== "prompt");
    },
    call: async (tool, args = {}) => (tool && (await send(callTo(tool, args)))) ?? NOTHING_SEEN,
  };
}
