import { stringifyJson } from "../../system/exact-number.ts";
import { isObject } from "../../system/json.ts";
import { series } from "../../system/words.ts";
import { INVALID_PARAMS, RpcError } from "../../toolset/errors.ts";
import type { Prompts } from "../../toolset/types.ts";
import { respond } from "./respond.ts";
import type { MockState } from "./state.ts";

export function mockPrompts(state: MockState): Prompts {
  return {
    list: () => state.prompts.list(),
    async get(name, args, context) {
      const prompt = state.prompts.find(name);
      if (!prompt) return undefined;
      const declared = Array.isArray(prompt.listed.arguments) ? prompt.listed.arguments.filter(isObject) : [];
      const missing = declared.filter((one) => one.required && !Object.hasOwn(args, one.name)).map((one) => one.name);
      if (missing.length > 0 && (prompt.script.validate ?? state.config.validate) !== false) {
        throw new RpcError(INVALID_PARAMS, `Invalid arguments for ${name}: it needs ${series(missing, "and")}`);
      }

      const { response = {}, fill } = await respond(prompt, args, state, context);
      if (response.result) return response.result;
      const description = fill.text(response.description) ?? prompt.listed.description;
      const text = fill.text(response.text) ?? stringifyJson(args);
      return {
        ...(description !== undefined && { description }),
        messages: fill.text(response.messages) ?? [{ role: "user", content: { type: "text", text } }],
      };
    },
  };
}
