import { clientKey } from "./log-event.ts";

/** A `call_tool` or `tool_result` event. A log that was cut down may lack the id, or a result's tool. */
interface CallEvent {
  run: string;
  conn?: string;
  id?: string | number | bigint;
  tool?: string;
}

/** Pairs each result with its call. `Value` is what the reader keeps about a call until then. */
export interface OpenCalls<Value> {
  /** Notes a call. Gives a function that forgets it, for a reader that will wait no longer. */
  open(call: CallEvent, value: Value): () => void;
  /** Takes out the value of the call that this result answers. */
  close(result: CallEvent): Value | undefined;
  values(): Value[];
}

export function openCalls<Value>(): OpenCalls<Value> {
  type Entry = { tool?: string; value: Value };
  // Stateless HTTP clients may share a `conn`, so several calls with one id can be open. The oldest is answered first.
  const byRequest = new Map<string, Entry[]>();
  const requestKey = (event: CallEvent): string => `${clientKey(event)} ${typeof event.id} ${event.id}`;

  function take(key: string, isWanted: (entry: Entry) => boolean): Value | undefined {
    const entries = byRequest.get(key) ?? [];
    const at = entries.findIndex(isWanted);
    if (at === -1) return undefined;
    if (entries.length === 1) byRequest.delete(key);
    return entries.splice(at, 1)[0]?.value;
  }

  return {
    open(call, value) {
      const [key, entry] = [requestKey(call), { tool: call.tool, value }];
      // Without ids, a result can only be given to the latest call.
      const earlier = call.id === undefined ? undefined : byRequest.get(key);
      if (earlier) earlier.push(entry);
      else byRequest.set(key, [entry]);
      return () => void take(key, (each) => each === entry);
    },
    close: (result) => take(requestKey(result), ({ tool }) => (result.tool ?? tool) === tool),
    values: () => [...byRequest.values()].flat().map(({ value }) => value),
  };
}
