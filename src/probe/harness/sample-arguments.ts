import { generateSample } from "../../mock/answering/sample.ts";
import { isObject, type JsonObject } from "../../system/json.ts";
import { schemaIssues } from "../../toolset/validate.ts";

const samples = new WeakMap<JsonObject, JsonObject | undefined>();

/** Arguments that fit a tool's schema, if any can be made up. */
export function sampleArguments(schema: unknown): JsonObject | undefined {
  if (!isObject(schema)) return {};
  if (!samples.has(schema)) {
    const data = schemaIssues(schema, {}).length === 0 ? {} : generateSample(schema, "call")?.data;
    samples.set(schema, isObject(data) ? data : undefined);
  }
  return samples.get(schema);
}
