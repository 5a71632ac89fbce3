/** `bun run test:take-over`: the take-over of seven real servers from npm and PyPI. It prints what each client gains. */
import { test } from "bun:test";
import { join } from "node:path";
import { clientsPath } from "../../support/clients.ts";
import { realServers } from "./real-servers.ts";
import { CLIENTS, takeOverIn } from "./take-over.ts";

function servers(work) {
  const { fastmcp: _, ...published } = realServers(join(clientsPath(), "node"), work);
  return published;
}

test.each(CLIENTS)(
  "%s takes over seven real servers, and gives them back",
  async (client) => {
    const { fronts } = await takeOverIn(client, servers, [
      ["time___get_current_time", { timezone: "Asia/Tokyo" }, "+09:00"],
    ]);
    console.log(client, JSON.stringify(fronts[0].context));
  },
  900_000,
);
