import { stringifyJson } from "../system/exact-number.ts";
import { clip, count, plural } from "../system/words.ts";
import { fullName } from "./calls.ts";
import type { Call, ModelRequest, Reply } from "./types.ts";

/** A request in a few words: `anthropic, 49,758 bytes: 12 tools, 108 deferred, 1 result`. */
export function describeRequest({ api, bytes, tools, deferred, results }: ModelRequest): string {
  const parts = [plural(tools.length, "tool"), `${count(deferred.length)} deferred`, plural(results.length, "result")];
  return `${api}, ${plural(bytes, "byte")}: ${parts.join(", ")}`;
}

export function describeReply(reply: Reply): string {
  if ("error" in reply) return `fails with ${reply.error.status}`;
  const said = reply.text === undefined ? [] : [`says ${JSON.stringify(clip(reply.text, 80))}`];
  return [...said, ...(reply.calls ?? []).map((call) => clip(describeCall(call), 160))].join("; ");
}

export function describeCall(call: Call): string {
  if (call.kind === "code") return `runs ${call.source}`;
  return `calls ${call.kind === "search" ? "tool_search" : fullName(call)} ${stringifyJson(call.arguments)}`;
}
