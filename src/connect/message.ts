import type {
  JSONRPCErrorResponse,
  JSONRPCNotification,
  JSONRPCRequest,
  JSONRPCResultResponse,
} from "@modelcontextprotocol/server";
import { ExactNumber, isNumber, type JsonNumber, NUMBER_MARK } from "../system/exact-number.ts";
import { isObject } from "../system/json.ts";

/** Unlike the SDK's, it may be a whole number of any size. */
export type RpcId = string | JsonNumber;

export type RpcRequest = Omit<JSONRPCRequest, "id"> & { id: RpcId };
export type RpcReply = (Omit<JSONRPCResultResponse, "id"> | Omit<JSONRPCErrorResponse, "id">) & { id?: RpcId };
export type RpcMessage = RpcRequest | JSONRPCNotification | RpcReply;

// These tell apart messages whose envelope was already checked.
export const isRequest = (message: RpcMessage): message is RpcRequest => "method" in message && "id" in message;
export const isReply = (message: RpcMessage): message is RpcReply => !("method" in message);

export function asId(value: unknown): RpcId | undefined {
  return typeof value === "string" || isNumber(value) ? value : undefined;
}

/** An id as a key of a `Map`, in which two objects with the same digits would differ. */
export function idKey(id: unknown): unknown {
  return id instanceof ExactNumber ? `${NUMBER_MARK}${id}` : id;
}

/** The request that a message cancels, if it is a cancellation. */
export function cancelledId(message: RpcMessage): RpcId | undefined {
  const isCancellation = "method" in message && message.method === "notifications/cancelled";
  return isCancellation ? asId(message.params?.requestId) : undefined;
}

/** The revision that a 2026-07-28 request names in its `_meta`. A handshake request names none. */
export function claimedProtocol(message: RpcMessage): string | undefined {
  const claim = "method" in message ? message.params?._meta?.["io.modelcontextprotocol/protocolVersion"] : undefined;
  return typeof claim === "string" ? claim : undefined;
}

/** Some servers write `"error": null` beside a result, or `"result": null` beside an error. */
export function withoutNullTwin<Message extends RpcMessage>(message: Message): Message {
  if (!("result" in message && "error" in message)) return message;
  const { result, error, ...rest } = message;
  return (error === null ? { ...rest, result } : result === null ? { ...rest, error } : message) as Message;
}

export function isRpcErrorObject(error: unknown): error is JSONRPCErrorResponse["error"] {
  return isObject(error) && Number.isSafeInteger(error.code) && typeof error.message === "string";
}
