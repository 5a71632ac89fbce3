import { test } from "bun:test";
import { referenceServer } from "../support/real-servers.ts";
import { laterGuardsIn } from "./oracle/later-guards.ts";
import { CLIENTS, takeOverIn } from "./oracle/take-over.ts";

const servers = (work) => ({
  everything: referenceServer("everything"),
  filesystem: referenceServer("filesystem", [work]),
  memory: referenceServer("memory"),
});

test.each(CLIENTS)(
  "behind the front, %s searches, reads unasked, keeps its guards and passes variables on; then it gets its files back",
  async (client) => void (await takeOverIn(client, servers)),
  600_000,
);

test("Claude Code's later guards hold behind the front, and after it", () => laterGuardsIn("claude-code"), 600_000);
