/** Only type-checked, by `bun run lint`. examples/vitest does the same for the Vercel AI SDK. */
import { Client as ClientV2 } from "@modelcontextprotocol/client";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { McpClient } from "@strands-agents/sdk";
import { startMock } from "../../src/index.ts";

const mock = await startMock();
const info = { name: "client", version: "1" };

await new ClientV1(info).connect(mock.transport());
await new ClientV2(info).connect(mock.transport());
new McpClient({ transport: mock.transport() });
