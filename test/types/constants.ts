/** Only type-checked, by `bun run lint`. */
import { startMock, startModel } from "../../src/index.ts";

const config = { tools: [{ name: "greet", cases: [{ when: { id: 1n }, response: "Hello" }] }] } as const;
const script = { version: 1, steps: [{ calls: [{ call: "greet", arguments: { id: 1n } }] }, { say: "Done" }] } as const;

await startMock(config);
(await startMock(config, { http: true })).url satisfies string;
await startModel(script);
// @ts-expect-error
await startModel({ steps: [{ sai: "Hello" }] });
// @ts-expect-error
await startMock({ tools: [{ name: 5 }] });
