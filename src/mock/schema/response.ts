import type { GetPromptResult, ReadResourceResult } from "@modelcontextprotocol/server";
import * as z from "zod";
import { isNumber } from "../../system/exact-number.ts";
import { LIMITS } from "../../system/limits.ts";
import { INTERNAL_ERROR } from "../../toolset/errors.ts";
import { LOG_LEVELS } from "../../toolset/protocols.ts";
import type { ToolResult } from "../../toolset/types.ts";
import { askSchema } from "./ask.ts";
import { contentSchemas } from "./content.ts";
import {
  anyObject,
  atMostOne,
  type ConfigScope,
  declaredName,
  flag,
  type ListName,
  milliseconds,
  nameOrEntry,
  once,
  oneOrMany,
  optionals,
  orText,
  prepared,
  text,
  tidy,
} from "./fields.ts";

const MOST_PROGRESS_STEPS = 100_000;
const WHOLE_RESULT = "The whole result, sent as it stands, with no templates.";

export type ResponseSchemas = ReturnType<typeof responseSchemas>;
type Output<Kind extends "tool" | "prompt" | "resource"> = z.output<ReturnType<ResponseSchemas[Kind]>>;
export type ToolResponse = Output<"tool">;
export type PromptResponse = Output<"prompt">;
export type ResourceResponse = Output<"resource">;
export type ResourceBody = Pick<ResourceResponse, keyof ResponseSchemas["resourceBody"]>;
/** What any response may do beside giving its result. */
export type Effects = Omit<ToolResponse, "text" | "json" | "content" | "isError" | "_meta" | "padTo" | "result">;

const ONE_BODY = ["text", "json", "blob", "file", "contents"];

const template = () => z.string().describe("Text. {name} stands for the argument of that name.");
const json = () => z.unknown().describe('Data. A string that is only "{name}" keeps the type of the argument.');
const delayMs = () => milliseconds().describe("How long to wait first, in milliseconds.");
export const literal = () => flag().describe("Turn templates off.");

/** Functions that build the schemas of responses, and of the bodies that a prompt or resource may hold directly. */
export function responseSchemas(scope: ConfigScope) {
  const { body, contents, block, message } = contentSchemas(scope);
  const ask = once(askSchema);
  const resourceBody = { ...body, json, contents: () => z.array(contents()) };
  const promptBody = { text: template, messages: () => z.array(message()) };

  const effects = once(() => {
    const added = (list: ListName) => () =>
      oneOrMany(nameOrEntry(scope, list)).describe(`Add these ${list}, named or defined here, and send list_changed.`);
    const removed = (list: ListName) => () =>
      oneOrMany(declaredName(scope, list)).describe(`Remove these ${list}, and send list_changed.`);
    const update = () =>
      z.strictObject({ uri: updatedUri(scope), ...optionals(resourceBody) }).check(atMostOne(...ONE_BODY));
    return optionals({
      error: errorSchema,
      delayMs,
      progress: progressSchema,
      logs: logsSchema,
      ask,
      addTools: added("tools"),
      removeTools: removed("tools"),
      addPrompts: added("prompts"),
      removePrompts: removed("prompts"),
      addResources: added("resources"),
      removeResources: removed("resources"),
      updateResources: () =>
        oneOrMany(orText("uri", update())).describe(
          "Tell subscribers that these resources changed. One with a body reads that way from then on.",
        ),
      literal,
    });
  });

  const tool = once(() => {
    const fields = optionals({
      text: template,
      json,
      content: () => oneOrMany(block()).describe("Content blocks, after the text if there is one."),
      isError: () => flag().describe("Mark the result as a failure of the tool."),
      _meta: anyObject,
      padTo: () => z.int().min(0).max(LIMITS.configBytes).describe("Pad the text to this many bytes."),
      result: () => anyObject<ToolResult>().describe(WHOLE_RESULT),
    });
    const oneAnswer = atMostOne(["text", "json", "content", "isError", "_meta", "padTo"], "result", "error");
    return orText("text", z.strictObject({ ...fields, ...effects() }).check(oneAnswer), { structuredContent: "json" });
  });

  const prompt = once(() => {
    const result = () => anyObject<GetPromptResult>().describe(WHOLE_RESULT);
    const fields = optionals({ ...promptBody, description: text, result });
    const oneAnswer = atMostOne("text", "messages", "result", "error");
    return orText("text", z.strictObject({ ...fields, ...effects() }).check(oneAnswer));
  });

  const resource = once(() => {
    const result = () => anyObject<ReadResourceResult>().describe(WHOLE_RESULT);
    const fields = optionals({ ...resourceBody, result });
    return orText("text", z.strictObject({ ...fields, ...effects() }).check(atMostOne(...ONE_BODY, "result", "error")));
  });

  return { ask, promptBody, resourceBody, tool, prompt, resource };
}

/** The URI must be declared, unless a placeholder or a URI template means that it is known only during a call. */
function updatedUri(scope: ConfigScope) {
  const hasTemplates = [...scope.declared("resources")].some((uri) => uri.includes("{"));
  return declaredName(scope, "resources", (uri) => hasTemplates || uri.includes("{"));
}

function errorSchema() {
  const error = z.strictObject({
    code: z.int().default(INTERNAL_ERROR),
    message: z.string().default("Internal error"),
    data: z.unknown().optional(),
  });
  return orText("message", error.describe("Answer with this JSON-RPC error."));
}

function progressSchema() {
  const step = z.strictObject({
    progress: z.number(),
    total: z.number().optional(),
    message: template().optional(),
    delayMs: delayMs().optional(),
  });
  const stepOrNumber = prepared(step, (value) => (isNumber(value) ? { progress: value } : tidy(value)));
  return z
    .union([z.int().min(0).max(MOST_PROGRESS_STEPS), z.array(stepOrNumber)])
    .describe(
      "Progress notifications: how many to spread over delayMs, or each one. They are sent only if the client asked for them.",
    );
}

function logsSchema() {
  const log = z.strictObject({
    level: z.enum(LOG_LEVELS).default("info"),
    data: z.unknown().refine((data) => data !== undefined, "is missing. It is what the log message holds."),
    logger: z.string().optional(),
    delayMs: delayMs().optional(),
  });
  return oneOrMany(orText("data", log, { message: "data", text: "data" })).describe(
    "Log notifications to send before the result.",
  );
}
