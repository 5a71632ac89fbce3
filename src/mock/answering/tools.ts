import { cannedResult } from "../../catalog/source.ts";
import { stringifyJson } from "../../system/exact-number.ts";
import { isObject, type JsonObject, withDoubles } from "../../system/json.ts";
import { INTERNAL_ERROR, RpcError, UnknownToolError } from "../../toolset/errors.ts";
import type { CallContext, ToolResult } from "../../toolset/types.ts";
import { checkArguments } from "../../toolset/validate.ts";
import type { MockTool } from "../config.ts";
import type { ToolResponse } from "../schema/response.ts";
import { respond } from "./respond.ts";
import type { MockState } from "./state.ts";
import type { Filler } from "./template.ts";

const PADDING_LINE = "\nThis line is only here to make the result larger.";

export async function callTool(
  state: MockState,
  name: string,
  args: JsonObject,
  context: CallContext,
): Promise<ToolResult> {
  const tool = state.tools.find(name);
  if (!tool) throw new UnknownToolError(name);
  const { definition } = tool.listed;
  const isChecked = (tool.script.validate ?? state.config.validate) !== false && isObject(definition.inputSchema);
  if (isChecked) checkArguments(definition, args);

  const { response = {}, fill } = await respond(tool, args, state, context);
  if (response.result) return response.result;
  const { text, json, content, isError = false, _meta, padTo } = response;
  const hasBody = (text ?? json ?? content) !== undefined;
  const body = hasBody ? writtenBody(tool, response, fill) : await defaultBody(tool, args, isError, state, context);
  const result: ToolResult = { ...body, isError, ...(_meta && { _meta: fill.text(_meta) }) };
  return padTo === undefined ? result : padded(result, padTo, (text ?? content) === undefined);
}

function writtenBody(tool: MockTool, { text, json, content }: ToolResponse, fill: Filler): ToolResult {
  const blocks = [...fill.text(content ?? [])];
  if (text !== undefined) blocks.unshift({ type: "text", text: fill.text(text) });
  if (json === undefined) return { content: blocks };
  const data = dataBody(tool, fill.json(json));
  return (text ?? content) === undefined ? data : { ...data, content: blocks };
}

async function defaultBody(
  tool: MockTool,
  args: JsonObject,
  isError: boolean,
  { config }: MockState,
  { calledAs }: CallContext,
): Promise<ToolResult> {
  const { outputSchema } = tool.listed.definition;
  if (isObject(outputSchema) && !isError) {
    const { generateSample } = await import("./sample.ts");
    const sample = generateSample(
      outputSchema,
      `${config.seed ?? ""}/${tool.key}/${JSON.stringify(withDoubles(args))}`,
    );
    if (sample.data !== undefined) return dataBody(tool, sample.data);
    const why = sample.limit ? ` The search stopped at the limit of ${sample.limit}.` : "";
    throw new RpcError(
      INTERNAL_ERROR,
      `Could not make up data that fits the outputSchema of ${tool.key}. Give it a response.${why}`,
    );
  }
  if (tool.builtIn && !isError) return cannedResult(tool.listed, args, calledAs);
  return { content: [{ type: "text", text: stringifyJson(args) }] };
}

/** Data that is not an object is structured content only for a tool whose output schema promises it. */
function dataBody({ listed }: MockTool, data: unknown): ToolResult {
  const isStructured = isObject(data) || listed.definition.outputSchema !== undefined;
  return { content: [{ type: "text", text: stringifyJson(data) }], ...(isStructured && { structuredContent: data }) };
}

/** Grows the last text block until all the text comes to `bytes`. JSON is padded with spaces, so it still parses. */
function padded(result: ToolResult, bytes: number, isJson: boolean): ToolResult {
  const content = [...result.content];
  const missing = content.reduce(
    (left, block) => left - (block.type === "text" ? Buffer.byteLength(block.text) : 0),
    bytes,
  );
  if (missing <= 0) return result;
  const padding = "".padEnd(missing, isJson ? " " : PADDING_LINE);
  const at = content.findLastIndex(({ type }) => type === "text");
  const last = content[at];
  if (last?.type === "text") content[at] = { ...last, text: last.text + padding };
  else content.push({ type: "text", text: padding });
  return { ...result, content };
}
