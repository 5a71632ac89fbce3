import { cancelledId, idKey, isRequest, type RpcMessage } from "../../connect/message.ts";
import { checkEnvelope, parseInbound, Refusal } from "../rpc/envelope.ts";

/** A line that waits to be served. */
export interface Waiting {
  /** Absent for a line that was too long to keep. */
  text?: string;
  message?: RpcMessage | Refusal;
  /** The cancellation of this request, to be served in the same turn, before the work begins. */
  cancellation?: Waiting;
  isTaken?: boolean;
}

/** The lines that wait, in their order. Once costly calls have held them up, the cheap ones go first. */
export interface Inbox {
  add(line: string | Refusal): void;
  /** `lastTurnMs` is how long the line before took to serve. */
  take(lastTurnMs: number): Waiting | undefined;
  isEmpty(): boolean;
  /** Whether to read on while lines wait, since a ping may stand behind them. */
  wantsMore(): boolean;
}

const SLOW_TURN_MS = 10;
/** How long slow turns may hold up a ping, a cancellation or a reply. */
const PING_PATIENCE_MS = 250;
/** A call can change a listing, so a script that sends both at once keeps its order for longer. */
const LIST_PATIENCE_MS = 2000;
const MOST_READ_AHEAD = 4 * 1024 * 1024;

const LISTS = new Set(["tools/list", "resources/list", "resources/templates/list", "prompts/list"]);
const HANDSHAKE = new Set(["initialize", "server/discover", "notifications/initialized"]);

export function messageOf(line: Waiting): RpcMessage | Refusal {
  line.message ??= checkEnvelope(parseInbound(line.text ?? ""));
  return line.message;
}

export function openInbox(): Inbox {
  const [all, unsorted, urgent, lists] = [queue(), queue(), queue(), queue()];
  /** The latest request with each id, of those that were sorted and still wait. */
  const requests = new Map<unknown, Waiting>();
  let characters = 0;
  let heldMs = 0;

  function sort(): void {
    for (let line = unsorted.first(); line; unsorted.drop(), line = unsorted.first()) {
      const message = messageOf(line);
      if (message instanceof Refusal) continue;
      const method = "method" in message ? message.method : undefined;
      if (method !== undefined && HANDSHAKE.has(method)) return; // Nothing overtakes it.
      if (isRequest(message)) requests.set(idKey(message.id), line);
      const cancelled = isRequest(message) ? undefined : cancelledId(message);
      const target = cancelled === undefined ? undefined : requests.get(idKey(cancelled));
      if (target) target.cancellation ??= line;
      else if (method === undefined || method === "ping" || cancelled !== undefined) urgent.add(line);
      else if (LISTS.has(method)) lists.add(line);
    }
  }

  function remove(line: Waiting): void {
    line.isTaken = true;
    characters -= line.text?.length ?? 0;
    const { message } = line;
    if (message && !(message instanceof Refusal) && isRequest(message) && requests.get(idKey(message.id)) === line)
      requests.delete(idKey(message.id));
    if (line.cancellation) remove(line.cancellation);
  }

  return {
    add(text) {
      const line = typeof text === "string" ? { text, message: undefined, isTaken: false } : { message: text };
      characters += line.text?.length ?? 0;
      all.add(line);
      unsorted.add(line);
    },
    take(lastTurnMs) {
      // Quick turns wear it off, so that one costly call does not reorder a long stream after it.
      heldMs =
        lastTurnMs < SLOW_TURN_MS ? Math.max(0, heldMs - 1) : Math.min(heldMs + lastTurnMs, 2 * LIST_PATIENCE_MS);
      if (heldMs >= PING_PATIENCE_MS) sort();
      const line = urgent.first() ?? (heldMs >= LIST_PATIENCE_MS ? lists.first() : undefined) ?? all.first();
      if (line) remove(line);
      for (const each of [unsorted, lists]) each.first(); // Frees what was taken.
      if (!all.first()) heldMs = 0;
      return line;
    },
    isEmpty: () => !all.first(),
    wantsMore: () => heldMs >= PING_PATIENCE_MS && characters < MOST_READ_AHEAD,
  };
}

/** First in, first out, leaving out the lines that were taken through another queue. */
function queue(): { add(line: Waiting): void; first(): Waiting | undefined; drop(): void } {
  let lines: (Waiting | undefined)[] = [];
  let next = 0;
  function drop(): void {
    lines[next++] = undefined;
    if (next < 1024 || 2 * next < lines.length) return;
    lines = lines.slice(next);
    next = 0;
  }
  return {
    add: (line) => void lines.push(line),
    drop,
    first() {
      while (lines[next]?.isTaken) drop();
      return lines[next];
    },
  };
}
