/** The function tools of a request as its API checks them: deferred ones and repeats too, each with its place. */
import { isObject, type JsonObject } from "../../system/json.ts";
import { geminiTool } from "../apis/gemini.ts";
import { objectsIn, toolIn } from "../apis/reading.ts";
import type { ApiName, ModelTool } from "../types.ts";
import type { Declaration } from "./rule.ts";

export interface Declared {
  declarations: Declaration[];
  /** How many more tools count towards a limit on their number. */
  others: number;
}

/** Where each API's errors place a function tool, given its index. */
export const PLACES: Record<ApiName, (index: number | string) => string> = {
  anthropic: (index) => `tools.${index}.custom`,
  responses: (index) => `tools[${index}]`,
  chat: (index) => `tools[${index}].function`,
  gemini: (index) => `tools[0].function_declarations[${index}]`,
};

export const DECLARED: Record<ApiName, (body: JsonObject) => Declared> = {
  anthropic: ({ tools }) => ({
    declarations: objectsIn(tools).flatMap((tool, at) =>
      // Any other type is one of Anthropic's own tools.
      (tool.type ?? "custom") === "custom"
        ? { ...toolIn(tool, tool.input_schema, viaOf(tool)), place: PLACES.anthropic(at) }
        : [],
    ),
    others: 0,
  }),

  responses: ({ tools, input }) => ({
    declarations: [
      ...responsesTools(tools, "tools"),
      ...objectsIn(input).flatMap((item, at) =>
        responsesTools(item.tools, `input[${at}].tools`, item.type === "tool_search_output" ? "search" : undefined),
      ),
    ],
    others: 0,
  }),

  chat({ tools }) {
    const all = objectsIn(tools);
    const declarations = all.flatMap(({ function: tool }, at) =>
      isObject(tool) ? { ...toolIn(tool, tool.parameters), place: PLACES.chat(at) } : [],
    );
    return { declarations, others: all.length - declarations.length };
  },

  gemini: ({ tools }) => ({
    declarations: objectsIn(tools).flatMap((group, groupAt) =>
      objectsIn(group.functionDeclarations ?? group.function_declarations).map((tool, at) => ({
        ...geminiTool(tool),
        place: `tools[${groupAt}].function_declarations[${at}]`,
      })),
    ),
    others: 0,
  }),
};

function viaOf(tool: JsonObject): ModelTool["via"] {
  return tool.defer_loading === true ? "search" : "prompt";
}

function responsesTools(tools: unknown, list: string, via?: ModelTool["via"]): Declaration[] {
  const functionsIn = (tool: JsonObject, place: string, namespace?: string): Declaration[] =>
    tool.type === "function" ? [{ ...toolIn(tool, tool.parameters, via ?? viaOf(tool)), namespace, place }] : [];
  return objectsIn(tools).flatMap((tool, at) =>
    tool.type === "namespace" && typeof tool.name === "string"
      ? objectsIn(tool.tools).flatMap((inner, innerAt) =>
          functionsIn(inner, `${list}[${at}].tools[${innerAt}]`, String(tool.name)),
        )
      : functionsIn(tool, `${list}[${at}]`),
  );
}
