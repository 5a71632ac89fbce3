/** Passes a provider's reply on as it comes, byte for byte, and reads it on the way. */
import { type Draft, errorText } from "../../model/replies/draft.ts";
import { READERS } from "../../model/replies/readers.ts";
import type { ApiName } from "../../model/types.ts";
import { isObject, quotedJson } from "../../system/json.ts";
import { limitText } from "../../system/limits.ts";
import { codeOf, messageOf } from "../../system/user-error.ts";

const MOST_BYTES = 64 * 1024 * 1024;
const LF = 0x0a;
const NOT_PASSED = /^(connection|keep-alive|content-length|content-encoding|transfer-encoding|set-cookie|date)$/;

export interface Reading {
  api: ApiName;
  draft: Draft;
  /** Asked after each piece has been read, and before it is sent. Once it says no, the reply ends there. */
  mayPass(): boolean;
  /** Takes the key out of a text, should the provider repeat it. */
  withoutKey(text: string): string;
}

export async function passOn(response: Response, { api, draft, mayPass, withoutKey }: Reading): Promise<Response> {
  const headers = [...response.headers].filter(([name]) => !NOT_PASSED.test(name));
  const init = {
    status: response.status,
    headers: headers.map(([name, value]): [string, string] => [name, withoutKey(value)]),
  };
  const reader = (response.body ?? new Blob([]).stream()).getReader();
  let bytes = 0;
  let data = "";

  async function next(): Promise<Uint8Array | undefined> {
    try {
      const { value } = await reader.read();
      bytes += value?.length ?? 0;
      if (bytes <= MOST_BYTES) return value;
      throw new Error(`it is over the limit of ${limitText(MOST_BYTES)}`);
    } catch (error) {
      if (!draft.isDone) draft.error ??= `the reply broke off: ${codeOf(error) ?? messageOf(error)}`;
      void reader.cancel().catch(() => {});
      return undefined;
    }
  }

  function readJson(text: string): boolean {
    const value = quotedJson(text);
    for (const event of [value].flat().filter(isObject)) {
      if (event.error || event.type === "error") draft.error ??= errorText(event) ?? "an error with no message";
      READERS[api](draft, event);
    }
    return value !== undefined;
  }

  /** Some clients act on a line without waiting for the end of its event, so each line is read as it comes. */
  function readLines(text: string): void {
    for (const line of text.split(/\r\n?|\n/)) {
      if (!line.startsWith("data:")) continue;
      const piece = line.slice("data:".length);
      if (piece.trim() === "[DONE]") draft.isDone = true;
      else data = readJson(piece) || (data !== "" && readJson(data + piece)) ? "" : data + piece;
    }
  }

  function checked(whole: Buffer, read: (text: string) => void): Uint8Array | undefined {
    const text = whole.toString();
    const safe = withoutKey(text);
    read(safe);
    return !mayPass() ? undefined : safe === text ? whole : Buffer.from(safe);
  }

  if (!response.headers.get("content-type")?.includes("event-stream")) {
    const chunks: Uint8Array[] = [];
    for (let chunk = await next(); chunk; chunk = await next()) chunks.push(chunk);
    return new Response(checked(Buffer.concat(chunks), (text) => readJson(text) || readLines(text)) ?? "", init);
  }

  let held: Uint8Array[] = [];
  const stream = new ReadableStream<Uint8Array>({
    async pull(controller) {
      let chunk = await next();
      for (; chunk && !chunk.includes(LF); chunk = await next()) held.push(chunk);
      const end = (chunk?.lastIndexOf(LF) ?? 0) + 1;
      const lines = checked(Buffer.concat(chunk ? [...held, chunk.subarray(0, end)] : held), readLines);
      held = chunk ? [chunk.subarray(end)] : [];
      if (lines?.length) controller.enqueue(lines);
      if (chunk && lines) return;
      controller.close();
      void reader.cancel().catch(() => {});
    },
    cancel: () => reader.cancel().catch(() => {}),
  });
  return new Response(stream, init);
}
