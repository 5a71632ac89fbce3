import { test } from "bun:test";
import { referenceServer } from "../support/real-servers.ts";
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
