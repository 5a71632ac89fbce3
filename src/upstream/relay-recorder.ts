import type { RpcReply, RpcRequest } from "../connect/message.ts";
import { LIST_METHODS, type ListKind, listAll } from "../connect/pages.ts";
import { matchUriTemplate } from "../mock/answering/resources.ts";
import { isObject, type JsonObject } from "../system/json.ts";
import { messageOf } from "../system/user-error.ts";
import { clip } from "../system/words.ts";
import { MODERN_PROTOCOL } from "../toolset/protocols.ts";
import { LIST_KINDS, usable } from "./listings.ts";
import type { Recorder } from "./recorder.ts";
import { type Exchange, NAMED_BY } from "./recording.ts";
import { type UpstreamReply, withoutEnvelope } from "./reply.ts";

type Ask = (method: string, params?: JsonObject) => Promise<RpcReply | undefined>;

export interface RelayRecorder {
  answered(request: RpcRequest, reply: RpcReply, ask: Ask): Promise<void> | undefined;
  listChanged(list: Exchange["list"]): void;
}

const CALLS = new Map<string, Exchange["list"]>([
  ["tools/call", "tools"],
  ["prompts/get", "prompts"],
  ["resources/read", "resources"],
]);
const SERVER_INFO = "io.modelcontextprotocol/serverInfo";
const MOST_NOTES = 20;

/**
 * Records what a relay carries, under the server's own names. Where a client uses something that it has not listed,
 * that list is fetched, since a recording has no place for an answer without its definition. `note` hears of losses.
 */
export function relayRecorder(recorder: Recorder, note: (loss: string) => void): RelayRecorder {
  const names = new Map(LIST_KINDS.map((kind) => [kind, new Set<unknown>()]));
  /** The pages of each walk that the client has begun. */
  const walks = new Map<ListKind, JsonObject[][]>();
  /** The lists that are known whole, or are being fetched, since their last change. */
  const fetched = new Map<ListKind, Promise<void>>();
  /** The calls that went on as tasks, by the task's id. */
  const tasks = new Map<unknown, RpcRequest>();
  const noted = new Set<string>();

  function noteOnce(loss: string): void {
    if (noted.has(loss) || noted.size === MOST_NOTES) return;
    noted.add(loss);
    note(loss);
  }

  function listed(kind: ListKind, sent: readonly JsonObject[], isWhole: boolean): Promise<void> {
    const definitions = usable(kind, sent, noteOnce);
    for (const definition of definitions) names.get(kind)?.add(definition[NAMED_BY[kind]]);
    return recorder.listedOwn(kind, definitions, isWhole ? sent : undefined);
  }

  function page(kind: ListKind, { params }: RpcRequest, result: JsonObject): Promise<void> | undefined {
    const items = result[kind];
    if (!Array.isArray(items)) return undefined;
    const definitions = items.filter(isObject);
    if (typeof params?.cursor !== "string") walks.set(kind, []);
    const walk = walks.get(kind);
    walk?.push(definitions);
    if (!walk || result.nextCursor) return listed(kind, definitions, false);
    walks.delete(kind);
    const saved = listed(kind, walk.flat(), true);
    fetched.set(kind, saved);
    return saved;
  }

  async function fetchList(kind: ListKind, { params }: RpcRequest, ask: Ask): Promise<void> {
    // On 2026-07-28 each request says who the client is and what it speaks.
    const meta = Object.entries(params?._meta ?? {}).filter(([key]) => key.startsWith("io.modelcontextprotocol/"));
    async function request(method: string, more?: JsonObject): Promise<JsonObject> {
      const reply = await ask(method, meta.length > 0 ? { ...more, _meta: Object.fromEntries(meta) } : more);
      if (reply && "result" in reply) return reply.result;
      throw new Error(reply ? reply.error.message : "It gave no answer.");
    }
    await listAll({ request }, kind, { followsEmptyCursor: true }).then(
      ({ items }) => listed(kind, items, true),
      (error: unknown) => noteOnce(`The server's ${LIST_METHODS[kind]} failed: ${clip(messageOf(error), 200)}`),
    );
  }

  function isListed(list: Exchange["list"], name: string): boolean {
    const templates = list === "resources" ? [...(names.get("resourceTemplates") ?? [])] : [];
    return names.get(list)?.has(name) || templates.some((template) => matchUriTemplate(String(template), name));
  }

  async function call(list: Exchange["list"], request: RpcRequest, answer: UpstreamReply, ask: Ask): Promise<void> {
    const name = list === "resources" ? request.params?.uri : request.params?.name;
    const args = request.params?.arguments ?? {};
    if (typeof name !== "string" || !isObject(args)) return;
    for (const kind of kindsOf(list)) {
      if (isListed(list, name)) break;
      if (!fetched.has(kind)) fetched.set(kind, fetchList(kind, request, ask));
      await fetched.get(kind);
    }
    if (isListed(list, name)) await recorder.answered(list, name, args, answer);
    else if ("result" in answer && !answer.result.isError) {
      noteOnce(`The answer for ${JSON.stringify(clip(name, 100))} is left out, since the server does not list it.`);
    }
  }

  function record(request: RpcRequest, reply: RpcReply, ask: Ask): Promise<void> | undefined {
    const { method, params } = request;
    const result: JsonObject | undefined = "result" in reply ? reply.result : undefined;
    if (result && (method === "initialize" || method === "server/discover")) return opened(result);
    const kind = LIST_KINDS.find((each) => LIST_METHODS[each] === method);
    if (kind) return result && page(kind, request, result);

    // Neither a question to the client nor the start of a task is the answer. That comes in a later reply.
    if (result?.resultType === "input_required") return undefined;
    if (params?.task && isObject(result?.task)) return void tasks.set(result.task.taskId, request);
    const asked = method === "tasks/result" ? tasks.get(params?.taskId) : request;
    const list = asked && CALLS.get(asked.method);
    if (!list) return undefined;
    if (asked !== request) tasks.delete(params?.taskId);
    return call(list, asked, "result" in reply ? { result: ownPart(reply.result) } : { error: reply.error }, ask);
  }

  function opened(opening: JsonObject): Promise<void> {
    const { serverInfo, instructions, protocolVersion, _meta } = opening;
    const info = serverInfo ?? (isObject(_meta) ? _meta[SERVER_INFO] : undefined);
    const { name, version } = isObject(info) ? info : {};
    const text = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);
    const about = { name: text(name), version: text(version), instructions: text(instructions) };
    return recorder.opened(about, { protocol: text(protocolVersion) ?? MODERN_PROTOCOL, opening });
  }

  return {
    answered: (request, reply, ask) =>
      record(request, reply, ask)?.catch((error: unknown) => noteOnce(`An answer is left out: ${messageOf(error)}`)),
    listChanged(list) {
      for (const kind of kindsOf(list)) fetched.delete(kind);
    },
  };
}

function kindsOf(list: Exchange["list"]): ListKind[] {
  return list === "resources" ? ["resources", "resourceTemplates"] : [list];
}

/** A result without what ties it to this connection or to a task. */
function ownPart(whole: JsonObject): JsonObject {
  const result = withoutEnvelope(whole);
  const { _meta, ...bare } = result;
  const { "io.modelcontextprotocol/related-task": task, ...meta } = isObject(_meta) ? _meta : {};
  if (task === undefined) return result;
  return Object.keys(meta).length > 0 ? { ...bare, _meta: meta } : bare;
}
