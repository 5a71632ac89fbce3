import { UriTemplate } from "@modelcontextprotocol/server";
import * as z from "zod";
import { matcherSchema } from "../../match/schema.ts";
import { isObject, type JsonObject } from "../../system/json.ts";
import { messageOf } from "../../system/user-error.ts";
import { type EntryKeys, inputSchemaIssues, PROMPT_KEYS, RESOURCE_KEYS, splitEntry, TOOL_KEYS } from "../tool-entry.ts";
import {
  anyObject,
  atLeastOne,
  atMostOne,
  type ConfigScope,
  flag,
  once,
  optionals,
  prepared,
  TAKES_ANY_KEY,
  text,
} from "./fields.ts";
import { literal, type ResponseSchemas, responseSchemas } from "./response.ts";

export type EntrySchemas = ReturnType<typeof entrySchemas>;

/** Interfaces, so that `.d.ts` files name them. Written out at each use, they exceed the compiler's size limit. */
export interface ToolResponseSchema extends ReturnType<ResponseSchemas["tool"]> {}
export interface PromptResponseSchema extends ReturnType<ResponseSchemas["prompt"]> {}
export interface ResourceResponseSchema extends ReturnType<ResponseSchemas["resource"]> {}
export interface AskSchema extends ReturnType<ResponseSchemas["ask"]> {}

export const unmatched = () =>
  z
    .enum(["default", "error"])
    .describe(
      "What a request that no case matches gets: the default answer, or an error that shows the nearest case. At the top of the config, error spares the tools that have a response of their own.",
    );

export const validate = () => flag().describe("Whether arguments are checked. They are by default.");

const name = () => z.string().min(1);

/** Functions that build the schemas of a tool, a prompt and a resource. */
export function entrySchemas(scope: ConfigScope) {
  const responses = responseSchemas(scope);

  const fingerprint = z
    .string()
    .optional()
    .describe("Written by a recording. It tells apart calls that differ only in a hidden value.");

  const sameValue = z.boolean().optional().describe("The case answers only a call with its fingerprint.");

  /** The keys that tools, prompts and resources all have, including those that pick a response. */
  function shared<Response extends z.ZodType>(response: () => Response) {
    const turns = optionals({
      response,
      responses: () => z.array(response()).min(1).describe("Responses in turn, for each client. The last repeats."),
      cycle: () => flag().describe("After the last of the responses, start again from the first."),
      literal,
    });
    const oneCase = () =>
      z
        .strictObject({ when: matcherSchema.optional(), fingerprint, sameValue, ...turns })
        .check(atMostOne("response", "responses"));
    const rest = optionals({
      title: text,
      description: text,
      icons: () => z.array(anyObject()),
      _meta: anyObject,
      cases: () => z.array(prepared(oneCase())).describe("The first case that matches answers."),
      ask: (): AskSchema => responses.ask(),
      unmatched,
      absent: () => flag().describe("It is neither listed nor served until a response adds it."),
    });
    const definition = anyObject().describe("A definition to serve exactly as written, with no checks.");
    return { ...rest, ...turns, definition };
  }

  function tool() {
    const fields = optionals({
      inputSchema,
      outputSchema: () => anyObject().describe("With no response, the tool answers with data that fits this."),
      annotations: anyObject,
      execution: anyObject,
      target: () => name().describe("The prefix of its name in gateway mode."),
      validate,
    });
    const whole = z.strictObject({ name: name(), ...fields, ...shared<ToolResponseSchema>(responses.tool) });
    return entry(TOOL_KEYS, whole.check(atMostOne("response", "responses")));
  }

  function prompt() {
    const argument = () =>
      z.looseObject({ name: name(), ...optionals({ title: text, description: text, required: flag }) });
    const fields = optionals({
      arguments: () => z.array(prepared(argument())),
      ...responses.promptBody,
      complete,
      validate,
    });
    const whole = z.strictObject({ name: name(), ...fields, ...shared<PromptResponseSchema>(responses.prompt) });
    return entry(PROMPT_KEYS, whole.check(atMostOne("text", "messages", "response", "responses")));
  }

  function resource() {
    const fields = optionals({
      uri: name,
      uriTemplate,
      name: text,
      size: () => z.number(),
      annotations: anyObject,
      ...responses.resourceBody,
      complete,
      updateEveryMs: () =>
        z
          .number()
          .min(10)
          .max(2 ** 31 - 1)
          .describe("Tell subscribers of a change this often."),
    });
    const whole = z
      .strictObject({ ...fields, ...shared<ResourceResponseSchema>(responses.resource) })
      .check(
        atLeastOne("uri", "uriTemplate"),
        atMostOne(["uri", "updateEveryMs"], "uriTemplate"),
        atMostOne("text", "json", "blob", "file", "contents", "response", "responses"),
      );
    return entry(RESOURCE_KEYS, whole);
  }

  return { tool, prompt, resource: once(resource) };
}

/** Keys that we do not know belong to the definition, so the type and the JSON Schema allow them. */
function entry<Schema extends z.ZodType>(keys: EntryKeys, schema: Schema) {
  TAKES_ANY_KEY.add(schema);
  return z.preprocess((value: Partial<z.input<Schema>> & JsonObject) => splitEntry(value, keys), schema);
}

function inputSchema() {
  return anyObject()
    .check(({ value, issues }) => {
      for (const [key, wanted] of isObject(value) ? inputSchemaIssues(value) : []) {
        const message = `must be ${wanted}. To serve a broken tool on purpose, put its fields under the key definition.`;
        issues.push({ code: "custom", path: [key], message, input: value });
      }
    })
    .describe("A JSON Schema for the arguments.");
}

function complete() {
  return anyObject<Record<string, string[]>>()
    .check(({ value, issues }) => {
      for (const [key, values] of Object.entries(isObject(value) ? value : {})) {
        if (Array.isArray(values) && values.every((item) => typeof item === "string")) continue;
        issues.push({ code: "custom", path: [key], message: "must be a list of strings.", input: values });
      }
    })
    .describe("The values that completion offers, by argument.");
}

function uriTemplate() {
  return name()
    .check(({ value, issues }) => {
      try {
        new UriTemplate(value).match("");
      } catch (error) {
        issues.push({ code: "custom", message: `is not a URI template: ${messageOf(error)}.`, input: value });
      }
    })
    .describe("Its variables are the arguments of cases and templates.");
}
