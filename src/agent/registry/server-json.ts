import * as z from "zod";
import { keepingDigits } from "../../data/issues.ts";
import { isObject } from "../../system/json.ts";

/** The parts of the registry's `server.json` that say how to start a server. Before September 2025 its keys were snake_case. */
function fields<Shape extends z.ZodRawShape>(shape: Shape) {
  const respell = (key: string): string =>
    key === "required" ? "isRequired" : key.replace(/(?<=[a-z])_([a-z])/g, (_, letter: string) => letter.toUpperCase());
  return z.preprocess((value) => {
    if (!isObject(value)) return value;
    return Object.fromEntries(
      Object.entries(value).flatMap(([key, inner]) => (inner === null ? [] : [[respell(key), inner]])),
    );
  }, z.object(shape));
}

const text = keepingDigits(z.union([z.string(), z.number(), z.boolean()])).transform(String);

const inputFields = {
  description: z.string().optional(),
  value: text.optional(),
  default: text.optional(),
  choices: z.array(text).optional(),
  format: z.string().optional(),
  placeholder: text.optional(),
  isRequired: z.boolean().optional(),
  isSecret: z.boolean().optional(),
};
const variables = z.record(z.string(), fields(inputFields)).optional();
const keyValue = fields({ ...inputFields, variables, name: z.string().min(1) });

const argument = fields({
  ...inputFields,
  variables,
  type: z.enum(["positional", "named"]).optional(),
  name: z.string().optional(),
  valueHint: z.string().optional(),
  isRepeated: z.boolean().optional(),
})
  .transform((given) => ({ ...given, name: given.type === "positional" ? undefined : given.name, label: given.name }))
  .refine(({ type, name }) => type !== "named" || name, { error: 'is a named argument, so it needs a "name".' });
const argumentList = z
  .array(z.preprocess((given) => (typeof given === "string" ? { value: given } : given), argument))
  .default([]);

const packageSchema = fields({
  registryType: z.string().trim().toLowerCase(),
  registryBaseUrl: z.url().optional(),
  identifier: z.string().min(1),
  version: text.optional(),
  runtimeHint: z.string().optional(),
  transport: fields({ type: z.string() }).optional(),
  runtimeArguments: argumentList,
  packageArguments: argumentList,
  environmentVariables: z.array(keyValue).default([]),
});

const remoteSchema = fields({
  type: z.enum(["streamable-http", "streamable", "http", "sse"]).optional(),
  url: z.string().min(1),
  headers: z.array(keyValue).default([]),
  variables,
});

export const serverJsonSchema = fields({
  packages: z.array(packageSchema).default([]),
  remotes: z.array(remoteSchema).default([]),
});

export type ServerJson = z.infer<typeof serverJsonSchema>;
export type Package = z.infer<typeof packageSchema>;
export type Remote = z.infer<typeof remoteSchema>;
export type Argument = z.infer<typeof argument>;
/** A value that an entry fixes, or leaves to be filled in. */
export type Input = Omit<z.infer<typeof keyValue>, "name">;
