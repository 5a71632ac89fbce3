/** What a server sent in place of a reply, and why no client takes it. */
import { hideSecrets } from "../secrets/command.ts";
import { stringifyJson } from "../system/exact-number.ts";
import { isObject, quotedJson } from "../system/json.ts";
import { clip } from "../system/words.ts";
import { isRpcErrorObject, type RpcReply } from "./message.ts";

/** The server answered, but not as the protocol says. Its message is whole sentences. */
export class WrongAnswer extends Error {}

const ONE_LINE = "Over stdio, each message is one line of JSON.";
const STARTS_MESSAGE = /\{\s*["'](?:jsonrpc|id|result|error)["']\s*:/;

/** The start of a text on one line, with its line ends spelt out. */
export function whatArrived(text: string): string {
  const shown = hideSecrets(text.slice(0, 20_000)).replace(/\r/g, "\\r").replace(/\n/g, "\\n");
  return `What arrived: ${clip(shown, 240)}`;
}

/**
 * Explains text on a server's stdout that was no message.
 * https://modelcontextprotocol.io/specification/2025-11-25/basic/transports#stdio
 */
export function explainOutput(written: string): string {
  const text = written.replaceAll("\0", "");
  const start = text.search(STARTS_MESSAGE);
  const lineStart = start === -1 ? 0 : text.lastIndexOf("\n", start) + 1;
  const framing = text.search(/^content-length: ?\d+\r?\n|^(?:event: .*\r?\n)?data: ?\{/im);
  if (text.length * 3 < written.length * 2) return `It writes UTF-16, and clients read UTF-8. ${whatArrived(text)}`;
  if (framing !== -1) {
    const kind = /^c/i.test(text.slice(framing))
      ? "Content-Length headers, as a language server does"
      : "server-sent events";
    return `It frames its messages with ${kind}. ${ONE_LINE} ${whatArrived(text.slice(framing))}`;
  }
  if (start === -1)
    return `It wrote only text that is not JSON-RPC. ${whatArrived(text.slice(-2000).trimEnd().split("\n").slice(-3).join("\n"))}`;
  return `${flawOfLine(text.slice(lineStart, start), text.slice(start))} ${whatArrived(text.slice(lineStart).trimEnd())}`;
}

function flawOfLine(before: string, from: string): string {
  const [line = ""] = from.split("\n", 1);
  if (before.trim() !== "") {
    return "It printed text on stdout with no line end, so its reply is on the same line and is not valid JSON. Print to stderr.";
  }
  if (/^\{\s*\n/.test(from)) return `Its reply is pretty-printed over several lines. ${ONE_LINE}`;
  const value = quotedJson(line);
  if (!isObject(value)) return from.includes("\n") ? "Its reply is not valid JSON." : "Its reply is not complete.";
  return "jsonrpc" in value
    ? "Its reply has no line end after it, so clients wait for the rest."
    : 'Its reply lacks "jsonrpc": "2.0".';
}

/**
 * Why the TypeScript SDKs refuse a reply's envelope, if they do.
 * https://modelcontextprotocol.io/specification/2025-11-25/basic#responses
 */
export function flawOfReply(reply: RpcReply): string | undefined {
  if (reply.jsonrpc !== "2.0") return `Its reply has "jsonrpc": ${stringifyJson(reply.jsonrpc)}, which must be "2.0".`;
  if ("result" in reply && "error" in reply) {
    return 'Its reply has both "result" and "error". The one that does not apply must be left out, and null will not do.';
  }
  if ("error" in reply)
    return isRpcErrorObject(reply.error)
      ? undefined
      : 'Its "error" lacks a whole number as "code" or a text as "message".';
  if (!isObject(reply.result)) return 'Its reply has no object as its "result".';
  if (reply.result._meta !== undefined && !isObject(reply.result._meta)) {
    return 'Its result has a "_meta" that is no object. It must be left out, and null will not do.';
  }
  const extra = Object.keys(reply).find((key) => !["jsonrpc", "id", "result"].includes(key));
  return extra === undefined
    ? undefined
    : `Its reply has the key ${JSON.stringify(extra)}, which JSON-RPC does not allow.`;
}

const HANDSHAKE_FIELD =
  /^(?:instructions|serverInfo\.(?:title|description|icons|websiteUrl)|capabilities\.(?:tools|prompts|resources|logging|completions|experimental)(?:\.(?:listChanged|subscribe))?)$/;

/** The optional fields that are `null` in a handshake's result. Those that the protocol does not know may be. */
export function nullsInHandshake(value: unknown, path: readonly string[] = []): string[] {
  if (value === null) return HANDSHAKE_FIELD.test(path.join(".")) ? [path.join(".")] : [];
  if (!isObject(value) || path.length === 3) return [];
  return Object.entries(value).flatMap(([key, inner]) => nullsInHandshake(inner, [...path, key]));
}

/** The SDKs refuse a result with a dump of zod's issues. This says the first in words. */
export function explainSchemaDump(message: string): string | undefined {
  const issues = quotedJson(message.slice(Math.max(0, message.indexOf("["))));
  const [issue] = Array.isArray(issues) ? issues : [];
  if (!isObject(issue) || !Array.isArray(issue.path) || typeof issue.message !== "string") return undefined;
  const place = issue.path.map((step) => (typeof step === "number" ? `[${step}]` : `.${step}`)).join("");
  const advice = issue.message.endsWith("received null") ? " A field with no value must be left out." : "";
  return `The TypeScript SDK refuses result${place}: ${issue.message.replace(/^Invalid input: /, "")}.${advice}`;
}
