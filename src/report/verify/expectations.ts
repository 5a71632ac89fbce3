import * as z from "zod";
import { OUTCOMES } from "../../events/schema.ts";
import { matcherSchema } from "../../match/schema.ts";
import { callMatcher, globsIn } from "../../toolset/glob.ts";

const name = z.string().min(1);
const times = z.int().min(0).nullish();

const patternFields = {
  tool: z.union([name, z.array(name).min(1)]),
  arguments: matcherSchema.nullish(),
};
const pattern = z.union([name, z.strictObject(patternFields)]);

const counted = z
  .strictObject({
    name: name.nullish(),
    ...patternFields,
    outcome: z.enum(OUTCOMES).nullish(),
    times,
    atLeast: times,
    atMost: times,
  })
  .check(({ value: call, issues }) => {
    const issue = (key: string, message: string): number =>
      issues.push({ code: "custom", path: [key], message, input: call });
    if (call.times != null && (call.atLeast ?? call.atMost) != null)
      issue("times", "cannot stand beside atLeast or atMost.");
    if ((call.atLeast ?? 0) > (call.atMost ?? Infinity)) issue("atLeast", "must not be more than atMost.");
    if (call.atLeast === 0 && call.atMost == null)
      issue("atLeast", "is 0, which always holds. Add atMost, or raise it.");
  });

const order = z.array(pattern).min(2);

/** The file of `mcp-rig verify --expect`. */
export const expectationsSchema = z.strictObject({
  $schema: z.string().nullish(),
  version: z.literal(1).nullish(),
  listedAll: z.literal(true, "must be true, or be left out.").nullish(),
  calls: z.array(z.union([name, counted])).nullish(),
  never: z.array(z.union([name, z.strictObject({ name: name.nullish(), ...patternFields })])).nullish(),
  inOrder: z.union([z.array(order), order]).nullish(),
});

export type ExpectationsFile = z.infer<typeof expectationsSchema>;
type Written = z.infer<typeof pattern>;

/** The calls that an expectation is about. */
export interface CallPattern {
  tools: readonly string[];
  /** Whether a call that went by these names fits one of `tools`, which are globs. */
  fits(names: readonly string[]): boolean;
  arguments?: z.infer<typeof matcherSchema>;
}

export interface CallCount extends CallPattern {
  kind: "count";
  name?: string;
  outcome?: (typeof OUTCOMES)[number];
  least: number;
  most: number;
}

export type Expectation = { kind: "listed_all" } | CallCount | { kind: "order"; calls: readonly CallPattern[] };

/** Reads the expectations of a file. The flags are put into the same form, and read by this too. */
export function toExpectations({ listedAll, calls, never, inOrder }: ExpectationsFile): Expectation[] {
  const isOneOrder = (list: readonly unknown[]): list is Written[] => list.some((item) => !Array.isArray(item));
  const orders = !inOrder ? [] : isOneOrder(inOrder) ? [inOrder] : inOrder;
  return [
    ...(listedAll ? [{ kind: "listed_all" } as const] : []),
    ...(calls ?? []).flatMap(oneEach).map(toCallCount),
    ...(never ?? []).flatMap(oneEach).map((call) => toCallCount({ ...call, times: 0 })),
    ...orders.map((steps): Expectation => ({ kind: "order", calls: steps.flatMap(oneEach).map(toCallPattern) })),
  ];
}

/** A bare `a,b` stands for two entries, as in a flag. A tool of that very name fits both. */
function oneEach<Call extends object>(written: string | Call): (Call | { tool: string; list: string })[] {
  return typeof written === "string" ? globsIn(written).map((tool) => ({ tool, list: written })) : [written];
}

function toCallCount(call: z.infer<typeof counted>): CallCount {
  return {
    kind: "count",
    ...toCallPattern(call),
    name: call.name ?? undefined,
    outcome: call.outcome ?? undefined,
    least: call.times ?? call.atLeast ?? (call.atMost == null ? 1 : 0),
    most: call.times ?? call.atMost ?? Infinity,
  };
}

function toCallPattern(call: Exclude<Written, string> & { list?: string }): CallPattern {
  const written = [call.tool].flat();
  const fits = callMatcher(written);
  return {
    tools: written.flatMap(globsIn),
    fits: (names) => fits(names) || names.some((name) => name === call.list),
    arguments: call.arguments ?? undefined,
  };
}
