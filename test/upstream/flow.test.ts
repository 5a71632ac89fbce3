import { expect, test } from "bun:test";
import { restMs } from "../../src/upstream/relisting.ts";
import { flood } from "../support/flood.ts";
import { front, namesOf } from "../support/front.ts";
import { rawHttp } from "../support/http.ts";
import { rawServer as quirkyServer } from "../support/real-servers.ts";

/** 60 MB, which is more than all the pipes and sockets on the way can hold. */
const count = 1200;

test.each([
  // The wait outlasts the deadline for a silent server.
  { env: { MCP_UPSTREAM_CALL_TIMEOUT_MS: "1500" }, stallMs: 1700 },
  { kind: "log", client: "http" },
  { client: "http", server: "http" },
  { passthrough: true },
  { passthrough: true, server: "http" },
])("a client that stops reading stops the server, and loses nothing: %j", async (how) => {
  await using run = await flood({ count, ...how });
  expect(run.sentUnread).toBeLessThan(count / 2);
  expect(await run.readAll()).toBe(count);
});

test("a client that stops reading holds up no other client of the same server", async () => {
  await using run = await flood({ count, client: "http" });
  const other = await rawHttp(run.url).initialize();
  expect((await other.call("one___flood", { quiet: true })).result).toEqual({ content: [] });
});

test("the rest between two fetches of a changing list doubles, up to ten seconds", () => {
  expect([1, 4, 5, 6, 10, 11, 5000].map(restMs)).toEqual([0, 0, 250, 500, 8000, 10_000, 10_000]);
});

test("a server that changes its list whenever it is listed is reported, and still served", async () => {
  await using server = await front({ one: quirkyServer("restless") });
  await server.event(({ reason }) => reason?.includes("keeps announcing changes"));
  expect(server.events("list_changed").length).toBeLessThan(10);
  await server.call("one___add", { name: "later" });
  expect(await namesOf(server)).toContain("one___later");
});

test("what each call adds to the list is there when its result is, however fast they come", async () => {
  await using server = await front({ one: quirkyServer() });
  for (let at = 0; at < 15; at++) {
    await server.call("one___add", { name: `n${at}` });
    expect(await namesOf(server)).toContain(`one___n${at}`);
  }
});
