import { expect, test } from "bun:test";
import { runChild } from "../../src/system/process/child-process.ts";
import { clientLaunch, clientsPath, scriptedModel } from "../support/clients.ts";
import { follow, needsClient, stepsOf } from "../support/guide.ts";

const SLOW = 300_000;

test(
  "the guide to studying a client shows what Gemini CLI does",
  async () => {
    await using model = scriptedModel([{ call: "orders_get_order", arguments: { order_id: "o-7" } }, { say: "done" }]);
    const launch = clientLaunch("gemini", { modelUrl: model.url });
    const meanwhile = async () =>
      expect((await runChild({ ...launch, args: [...launch.args, "--yolo"] }, { timeoutMs: SLOW })).code).toBe(0);
    const steps = stepsOf("docs/guides/study-a-client.md").filter(needsClient);
    await follow(steps, { cwd: launch.cwd, env: launch.env, clients: clientsPath(), meanwhile });
  },
  SLOW,
);

test(
  "the guide to shipping a server shows what Gemini CLI does to its tools",
  async () => {
    const steps = stepsOf("docs/guides/ship-a-server.md");
    await follow(
      steps.filter((step) => needsClient(step) || step.command?.startsWith("mcp-rig record")),
      { clients: clientsPath() },
    );
  },
  SLOW,
);
