/** A real model's reply, as far as it has come. */

import { isObject, type JsonObject, quotedJson } from "../../system/json.ts";
import { objectAt } from "../../system/value-at.ts";
import { stringIn } from "../apis/reading.ts";
import type { Call } from "../types.ts";

export interface DraftCall {
  kind: Call["kind"];
  id: string;
  name: string;
  namespace?: string;
  /** Text that grows with each piece, or the whole value. */
  input: string | JsonObject;
}

export interface Draft {
  text: string;
  /** By whatever tells them apart in that API's stream. */
  calls: Map<unknown, DraftCall>;
  usage: { input?: number; output?: number };
  /** The API has said that the reply is over. */
  isDone: boolean;
  /** The API stopped the model: at its limit on a reply's length, or by a filter. */
  stoppedBy?: string;
  /** An error that came under status 200. */
  error?: string;
}

/** Takes one event of a stream, or a whole reply. */
export type ReadEvent = (draft: Draft, event: JsonObject) => void;

export function newDraft(): Draft {
  return { text: "", calls: new Map(), usage: {}, isDone: false };
}

/** The sum of those counts that are given, or `undefined` if none is. */
export function tokensIn(...counts: unknown[]): number | undefined {
  const given = counts.filter((count): count is number => Number.isSafeInteger(count) && Number(count) >= 0);
  return given.length > 0 ? given.reduce((sum, count) => sum + count) : undefined;
}

export function noteUsage({ usage }: Draft, input: number | undefined, output: number | undefined): void {
  // Counts in a stream are running totals, and some servers send zeros until the end.
  if (input) usage.input = Math.max(usage.input ?? 0, input);
  if (output) usage.output = Math.max(usage.output ?? 0, output);
}

/** What an error's body says, in the form of any API. */
export function errorText(body: unknown): string | undefined {
  const { error, message, detail } = objectAt(Array.isArray(body) ? body[0] : body);
  return [objectAt(error).message, error, message, detail].map(stringIn).find((text) => text !== "");
}

export function toCall({ kind, name, namespace, input }: DraftCall): Call {
  if (kind === "code") return { kind, source: stringIn(input) };
  const value = typeof input !== "string" ? input : input.trim() === "" ? {} : quotedJson(input);
  if (kind === "search") return { kind, arguments: objectAt(value) };
  return {
    kind,
    name,
    ...(namespace && { namespace }),
    arguments: objectAt(value),
    ...(!isObject(value) && { malformed: stringIn(input) }),
  };
}
