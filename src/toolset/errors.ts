import { clip } from "../system/words.ts";

export const PARSE_ERROR = -32700;
export const INVALID_REQUEST = -32600;
export const METHOD_NOT_FOUND = -32601;
export const INVALID_PARAMS = -32602;
export const INTERNAL_ERROR = -32603;

/** Answers the request with this JSON-RPC error, code and all. */
export class RpcError extends Error {
  override name = "RpcError";
  readonly code: number;
  readonly data: unknown;

  constructor(code: number, message: string, data?: unknown) {
    super(message);
    this.code = code;
    this.data = data;
  }
}

export class UnknownToolError extends RpcError {
  constructor(tool: string) {
    super(INVALID_PARAMS, `Unknown tool: ${clip(tool, 300)}`);
  }
}

/** One way in which arguments break a schema. */
export interface ArgumentIssue {
  kind: "missing" | "type" | "extra" | "other";
  /** The field, from the top: `["items", "0", "sku"]`. */
  path: readonly string[];
  message: string;
  /** For `type`: what was wanted and what came. */
  expected?: string;
  actual?: string;
}

/** The client gets it as a result with `isError: true`, so that the model can mend its call. */
export class InvalidArgumentsError extends Error {
  override name = "InvalidArgumentsError";
  readonly issues: readonly ArgumentIssue[];

  constructor(tool: string, issues: readonly ArgumentIssue[]) {
    const lines = issues.map(({ path, message }) => `- ${path.join(".") || "arguments"}: ${message}`);
    super([`Invalid arguments for ${tool}:`, ...lines].join("\n"));
    this.issues = issues;
  }
}

/** A forwarding tool was given a name that no tool has. The client gets it as a result, so that the model can try again. */
export class MissedToolError extends Error {
  override name = "MissedToolError";
}
