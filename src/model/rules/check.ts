/** Holds a list of tools to the rules of a model API. The API refuses the whole request for any one tool. */

import { subschemasOf } from "../../toolset/schema/subschemas.ts";
import { fullName } from "../calls.ts";
import type { ApiName, ModelRequest, Refusal } from "../types.ts";
import { ANTHROPIC_RULES } from "./anthropic.ts";
import { DECLARED, type Declared } from "./declarations.ts";
import { GEMINI_RULES } from "./gemini.ts";
import { CHAT_RULES, RESPONSES_RULES } from "./openai.ts";
import type { Declaration, Fault, Rule } from "./rule.ts";

export const VENDORS: Record<ApiName, { name: string; rules: readonly Rule[] }> = {
  anthropic: { name: "Anthropic", rules: ANTHROPIC_RULES },
  responses: { name: "OpenAI", rules: RESPONSES_RULES },
  chat: { name: "OpenAI", rules: CHAT_RULES },
  gemini: { name: "Gemini", rules: GEMINI_RULES },
};

/** The most places at which one tool is reported to break one rule. */
const MOST_FAULTS = 50;

export interface Breach extends Fault {
  api: ApiName;
  rule: Rule;
  tool: Declaration;
}

/** Every breach in a request that a client sent, in the order of its tools. */
export function checkRequest({ api, body }: Pick<ModelRequest, "api" | "body">): Breach[] {
  return checkTools(api, DECLARED[api](body)).flat();
}

/** The breaches of each declaration. Error texts call every tool `label`, if one is given. */
export function checkTools(api: ApiName, { declarations, others }: Declared, label?: string): Breach[][] {
  const names = new Set<string>();
  return declarations.map((tool, at) => {
    const subject = {
      ...tool,
      label: label ?? tool.name,
      subschemas: tool.schema ? subschemasOf(tool.schema) : [],
      isRepeat: names.has(fullName(tool)),
      position: others + at + 1,
      total: others + declarations.length,
    };
    names.add(fullName(tool));
    return VENDORS[api].rules.flatMap((rule) => {
      const breaches: Breach[] = [];
      for (const fault of rule.faults(subject)) if (breaches.push({ ...fault, api, rule, tool }) === MOST_FAULTS) break;
      return breaches;
    });
  });
}

export function isSure({ rule }: Breach): boolean {
  return rule.certainty === "sure";
}

/** The API's answer. Where the vendor's wording is not on record, the message is ours. */
export function refusalFor({ rule, tool, problem, text, param }: Breach): Refusal {
  return { status: 400, message: text ?? `${tool.place}: ${problem}.`, param, code: rule.code };
}

/** One line: what is wrong, what follows from it, and what the vendor says. */
export function describeBreach(breach: Breach): string {
  const { api, tool, problem, text } = breach;
  const refuses = isSure(breach) ? "refuses" : "is likely to refuse";
  const when = tool.via === "search" ? "once the tool is looked up" : "every time";
  const answer = text ? `: "${text}"` : "";
  return `${problem}, so ${VENDORS[api].name} ${refuses} the whole request, ${when}${answer}`.replace(/\s*\n\s*/g, " ");
}
