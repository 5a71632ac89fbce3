/** What a client does to a tool on its way to the model. `probe` observes that, and `lint` predicts it. */
import type { JsonObject } from "../system/json.ts";
import type { ListedTool } from "./listed-server.ts";

export type ApiName = "anthropic" | "responses" | "chat" | "gemini";

/** A tool as the model sees it. */
export interface ModelTool {
  name: string;
  /** The group that the Responses API puts it in. */
  namespace?: string;
  description: string;
  /** Absent for a tool that takes free text, or that code mode declares in TypeScript. */
  schema?: JsonObject;
  /** The client asks the API to hold the model to the schema, and the API then takes less of JSON Schema. */
  strict?: true;
  /** The schema went in Gemini's `parameters`, which takes a subset of OpenAPI. */
  openApi?: true;
  /**
   * In the prompt from the start, loaded by the client's tool search, reached from a script in code mode, or printed by
   * a search and called through another tool.
   */
  via: "prompt" | "search" | "code" | "bridge";
}

/** Otherwise its definition is only text, which the model's API neither checks nor counts. */
export function isDeclared({ via }: Pick<ModelTool, "via">): boolean {
  return via === "prompt" || via === "search";
}

export type Severity = "error" | "warning" | "note";

/** Every kind of change, worst first. An `error` loses a tool or a request, and a `warning` loses meaning. */
export const CHANGES = {
  /** The model cannot get at it. */
  dropped: "error",
  /** The model's API is sure to refuse a request that holds it. */
  refused: "error",
  /** The model sees it, but no call of it reaches the server. */
  uncallable: "error",
  /** Its description was cut. */
  truncated: "warning",
  /** A part of its schema or description was removed, or replaced by something that means less or else. */
  rewritten: "warning",
  /** The model sees it, though `_meta.ui.visibility` asks otherwise. */
  exposed: "warning",
  /** The model's API is likely to refuse a request that holds it. */
  at_risk: "warning",
  /** Its name changed, beyond gaining a prefix. */
  renamed: "note",
  /** Something was added. */
  extended: "note",
  /** It is kept from the model, as `_meta.ui.visibility` asks. */
  hidden: "note",
} as const satisfies Record<string, Severity>;

export type Change = keyof typeof CHANGES;

/** One thing that a client, or its model's API, does to a tool or a server. */
export interface Difference {
  change: Change;
  /** A stable name in kebab-case, such as `boolean-schema`, which CI baselines and SARIF go by. */
  rule: string;
  /** A JSON Pointer into the tool's definition as it was sent. Empty for the whole tool. */
  path: string;
  /** One line that says what happened. It names the place as `properties.n`, and never the tool itself. */
  message: string;
  /** What the server's author can do. */
  fix?: string;
  /** Where the rule comes from, unless that is the client's own measured behaviour: a vendor's page or a report. */
  basis?: string;
  /** The name of the tool to blame, when this one is lost only because of that one. */
  culprit?: string;
}

export interface Treatment {
  tool: ListedTool;
  /** Absent when the model cannot get at it. */
  shown?: ModelTool;
  /** What comparing the two definitions cannot show: why it was dropped, or why it cannot be called. */
  differences: Difference[];
}
