// Over HTTP, revision 2026-07-28 repeats parts of a request in its headers, so that proxies can route by them.
// https://modelcontextprotocol.io/specification/2026-07-28/basic/transports/streamable-http#request-metadata
import { isUtf8 } from "node:buffer";
import { compareNumbers, isNumber, isWholeNumber, readNumber } from "../system/exact-number.ts";
import { isObject, own } from "../system/json.ts";
import { claimedProtocol, type RpcRequest } from "./message.ts";

type Mirrored = [header: string, value: unknown];

const NAME_FIELDS = new Map([
  ["tools/call", "name"],
  ["prompts/get", "name"],
  ["resources/read", "uri"],
]);
const HEADER_NAME = /^[!#$%&'*+\-.^_`|~\dA-Za-z]+$/;
const ENCODED = /^=\?base64\?(.*)\?=$/s;

/** The headers that a 2026-07-28 request needs. `inputSchema` is that of the tool that it calls. */
export function mirroredHeaders(request: RpcRequest, inputSchema?: unknown): Record<string, string> {
  const sendable = mirrored(request, inputSchema).filter(([, value]) => typeof value !== "object" && !isUnsafe(value));
  return Object.fromEntries(sendable.map(([header, value]) => [header, encode(String(value))]));
}

/** The first header that is missing or differs from the body, and which of the two it is. */
export function headerMismatch(
  headers: Headers,
  request: RpcRequest,
  inputSchema?: unknown,
): { header: string; problem: string } | undefined {
  for (const [header, value] of mirrored(request, inputSchema)) {
    const sent = headers.get(header);
    if (sent === null && !isUnsafe(value)) return { header, problem: "is missing" };
    if (sent !== null && !isSame(decode(sent), value)) return { header, problem: "differs from the body" };
  }
  return undefined;
}

function mirrored(request: RpcRequest, inputSchema: unknown): Mirrored[] {
  const { method, params } = request;
  const field = NAME_FIELDS.get(method);
  const name = field && params?.[field];
  const all: Mirrored[] = [
    ["MCP-Protocol-Version", claimedProtocol(request)],
    ["Mcp-Method", method],
    ["Mcp-Name", typeof name === "string" ? name : undefined],
    ...(method === "tools/call" ? markedArguments(inputSchema, params?.arguments) : []),
  ];
  return all.filter(([, value]) => value !== undefined && value !== null);
}

/** The arguments whose schema has a valid `x-mcp-header`. */
function markedArguments(schema: unknown, args: unknown): Mirrored[] {
  if (!isObject(schema) || !isObject(schema.properties) || !isObject(args)) return [];
  return Object.entries(schema.properties).flatMap(([key, inner]): Mirrored[] => {
    const { "x-mcp-header": name, type } = isObject(inner) ? inner : {};
    const isMarked = typeof name === "string" && HEADER_NAME.test(name);
    if (!isMarked) return markedArguments(inner, own(args, key));
    return /^(string|integer|number|boolean)$/.test(String(type)) ? [[`Mcp-Param-${name}`, own(args, key)]] : [];
  });
}

/** The specification gives a whole number past 2^53 no header form, and the SDKs leave its header out. */
function isUnsafe(value: unknown): boolean {
  return isNumber(value) && (typeof value === "object" || (isWholeNumber(value) && !Number.isSafeInteger(value)));
}

function isSame(text: string | undefined, value: unknown): boolean {
  if (isNumber(value) && text && /^-?\d+(\.\d+)?$/.test(text)) return compareNumbers(readNumber(text), value) === 0;
  return typeof value !== "object" && text === String(value);
}

function encode(text: string): string {
  const isPlain = /^[\t -~]+$/.test(text) && text === text.trim() && !ENCODED.test(text);
  return isPlain ? text : `=?base64?${Buffer.from(text).toString("base64")}?=`;
}

function decode(text: string): string | undefined {
  const base64 = ENCODED.exec(text)?.[1];
  if (base64 === undefined) return text;
  const bytes = Buffer.from(base64, "base64");
  return bytes.toString("base64") === base64 && isUtf8(bytes) ? bytes.toString() : undefined;
}
