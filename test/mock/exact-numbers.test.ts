import { expect, test } from "bun:test";
import { loadConfig, parseConfig } from "../../src/mock/load.ts";
import { mockSource } from "../../src/mock/source.ts";
import { stringifyJson } from "../../src/system/exact-number.ts";
import { parseJson } from "../../src/system/json.ts";
import { scratchFile } from "../support/scratch.ts";

const ID = "12345678901234567891";
const NEXT_ID = "12345678901234567892";
const THIRD = "0.33333333333333333333";

const load = (yaml) => loadConfig(scratchFile("config.yaml", yaml));

/** All that the tool `t` sends for a call, as JSON text: its logs, then its result or error. */
async function sent(config, args = "{}") {
  const logs = [];
  const context = { signal: new AbortController().signal, log: async (_, data) => logs.push(data) };
  const toolset = await mockSource(config).open({});
  const reply = await toolset.call("t", parseJson(args), context).catch(({ message, data }) => ({ message, data }));
  return stringifyJson([...logs, reply]);
}

test.each([
  ["json", `response: { json: { id: ${ID} } }`, `"text":"{\\"id\\":${ID}}"}],"structuredContent":{"id":${ID}}`],
  ["a whole result", `response: { result: { id: ${ID} } }`, `[{"id":${ID}}]`],
  ["_meta", `response: { text: a, _meta: { id: ${ID} } }`, `"_meta":{"id":${ID}}`],
  ["an error's data", `response: { error: { data: ${ID} } }`, `"data":${ID}`],
  ["a log", `response: { logs: ${ID} }`, `[${ID},`],
  ["a template, as text", 'response: "Order {id}"', `"Order ${ID}"`],
  ["a template, as a value", 'response: { json: { got: "{id}" } }', `"structuredContent":{"got":${ID}}`],
  ["the default answer", "title: None", `"text":"{\\"id\\":${ID}}"`],
  [
    "made-up data",
    `outputSchema: { properties: { n: { const: ${ID} } }, required: [n] }`,
    `"structuredContent":{"n":${ID}`,
  ],
  [
    "the choice of a case",
    `cases: [{ when: { id: ${NEXT_ID} }, response: Next }, { when: { id: ${ID} }, response: This }]`,
    '"This"',
  ],
  [
    "the message for a miss",
    `unmatched: error, cases: [{ when: { id: ${NEXT_ID} } }]`,
    `expected ${NEXT_ID}, got ${ID}`,
  ],
])("a long id keeps its digits in %s", async (_, keys, part) => {
  expect(await sent(await load(`- { name: t, validate: false, ${keys} }`), `{"id":${ID}}`)).toContain(part);
});

test("a bigint in a config built in code keeps its digits", async () => {
  const config = parseConfig([{ name: "t", response: { json: { id: BigInt(ID), small: 1n } } }]);
  expect(await sent(config)).toContain(`"structuredContent":{"id":${ID},"small":1}`);
});

test("a setting takes the nearest double, and a version its digits", async () => {
  const config = await load(`
    version: ${ID}
    seed: ${ID}
    faults: [{ do: drop, probability: ${THIRD} }]
    resources: [{ uri: "a://b", size: ${ID} }]
    tools:
      - name: t
        ask: { a: { sample: { messages: [Hi], temperature: ${THIRD} } } }
        response: { delayMs: ${THIRD}, progress: [${THIRD}] }`);
  expect(config).toMatchObject({
    version: ID,
    seed: Number(ID),
    faults: [{ probability: 1 / 3 }],
    resources: [{ listed: { size: Number(ID) } }],
    tools: [
      {
        script: {
          ask: [{ a: { params: { temperature: 1 / 3 } } }],
          response: { delayMs: 1 / 3, progress: [{ progress: 1 / 3 }] },
        },
      },
    ],
  });
});

test("a long number where text belongs is refused with its digits", async () => {
  await expect(load(`- { name: t, response: ${ID} }`)).rejects.toThrow(
    `must be a string, not ${ID}. Put it in quotes.`,
  );
});
