import { describe, expect, test } from "bun:test";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { parseConfig } from "../../../src/mock/load.ts";
import { httpClient, httpServer, httpTransport, rawHttp } from "../../support/http.ts";
import { scratchFile } from "../../support/scratch.ts";
import { newClient } from "../../support/server.ts";
import { bearer, PRESET, steps, tokenRequest, unattendedProvider } from "./support.ts";

const tools = [{ name: "a", response: "A" }];
const serve = (...faults) => httpServer(["--auth", "oauth", "--config", scratchFile("faults.json", { tools, faults })]);
const callA = async (client) => (await client.callTool({ name: "a", arguments: {} })).content[0].text;
const CREDENTIALS = { ...PRESET, grant_type: "client_credentials" };
const EXPIRY = { do: "expire_token", tool: "a", nth: 1 };

/** Both SDKs forget what a server has refused, if the provider lets them. */
function forgetfulProvider() {
  const provider = unattendedProvider();
  const invalidateCredentials = () => {
    provider.kept.tokens = undefined;
  };
  return { ...provider, invalidateCredentials };
}

async function finish(sdk, server, authProvider) {
  const { callback } = authProvider.kept;
  await httpTransport(sdk, server.url, { authProvider }).finishAuth(sdk === "v1" ? callback.get("code") : callback);
}

/** Starts a sign-in, and gives the error with which the first connection ends. */
const begin = (sdk, server, authProvider) => httpClient(sdk, server.url, { authProvider }).catch((error) => error);

async function signedIn(sdk, server) {
  const authProvider = forgetfulProvider();
  await begin(sdk, server, authProvider);
  await finish(sdk, server, authProvider);
  return authProvider;
}

describe.each(["v1", "v2"])("the %s client", (sdk) => {
  test("refreshes a token that a fault expires, which stays expired, and the call runs once", async () => {
    await using server = await serve(EXPIRY);
    const authProvider = await signedIn(sdk, server);
    const { access_token } = authProvider.kept.tokens;
    await using client = await httpClient(sdk, server.url, { authProvider });
    expect(await callA(client)).toBe("A");
    expect((await rawHttp(server.url, bearer(access_token)).post("ping")).status).toBe(401);
    await server.event(({ event, outcome }) => event === "tool_result" && outcome === "ok");
    expect(steps(server)).toEqual(["register", "authorize", "authorization_code", "refresh_token"]);
    expect(server.events("tool_result").filter(({ outcome }) => outcome === "ok")).toHaveLength(1);
  });

  test("is sent back to the sign-in by invalid_grant, which spares the other grants", async () => {
    await using server = await serve(EXPIRY, { do: "invalid_grant", text: "Revoked." });
    const authProvider = await signedIn(sdk, server);
    await using client = await httpClient(sdk, server.url, { authProvider });
    await expect(callA(client)).rejects.toThrow(/unauthorized/i);
    await finish(sdk, server, authProvider);
    expect(await callA(client)).toBe("A");
    await server.event(({ event, outcome }) => event === "tool_result" && outcome === "ok");
    expect(server.events("fault")).toMatchObject([{ do: "expire_token" }, { do: "invalid_grant", method: "/token" }]);
    expect(server.events("auth")).toContainEqual(expect.objectContaining({ ok: false, reason: "Revoked." }));
    expect(steps(server)).not.toContain("refresh_token");
  });

  test("reports a refused registration in the fault's words", async () => {
    await using server = await serve({ do: "oauth_error", method: "/register", text: "Closed to new clients." });
    expect((await begin(sdk, server, forgetfulProvider())).message).toContain("Closed to new clients.");
  });

  test("is redirected with access_denied once, and then with a code", async () => {
    await using server = await serve({ do: "oauth_error", method: "/authorize", nth: 1 });
    const authProvider = forgetfulProvider();
    await begin(sdk, server, authProvider);
    const { callback } = authProvider.kept;
    expect([callback.get("error"), callback.has("code")]).toEqual(["access_denied", false]);
    await using client = await httpClient(sdk, server.url, { authProvider: await signedIn(sdk, server) });
    expect(await callA(client)).toBe("A");
  });
});

test("a token expires on the HTTP+SSE transport too", async () => {
  await using server = await serve(EXPIRY);
  const authProvider = await signedIn("v1", server);
  // What it has discovered is about /mcp.
  authProvider.kept.discovery = undefined;
  const client = newClient("v1");
  await client.connect(new SSEClientTransport(new URL("/sse", server.url), { authProvider }));
  const before = authProvider.kept.tokens.access_token;
  expect(await callA(client).finally(() => client.close())).toBe("A");
  expect(authProvider.kept.tokens.access_token).not.toBe(before);
});

test("each fault that a route can suffer shows in its response", async () => {
  const cases = [
    [
      { do: "http_status", status: 429 },
      { status: 429, retryAfter: "1", body: /^\{"error":"server_error"/ },
    ],
    [
      { do: "http_status", status: 400, text: "No." },
      { status: 400, body: /^No\.$/ },
    ],
    [
      { do: "oauth_error", error: "invalid_client" },
      { status: 401, body: /"error":"invalid_client"/ },
    ],
    [
      { do: "invalid_grant", grant: "client_credentials" },
      { status: 400, body: /"error":"invalid_grant"/ },
    ],
    [{ do: "malformed" }, { status: 200, body: /^\{"access_token".*[^}]$/ }],
    [{ do: "drop" }, { status: 200, body: /^$/ }],
    [{ do: "cut_stream" }, { status: 200, body: /^\{"access_token":"[^}]*$/ }],
    [{ do: "wrong_content_type" }, { status: 200, type: "text/html", body: /^\{.*\}$/ }],
    [
      { do: "delay", ms: 1 },
      { status: 200, body: /^\{.*\}$/ },
    ],
  ];
  await using server = await serve(...cases.map(([fault], at) => ({ ...fault, method: "/token", nth: at + 1 })));
  for (const [, { body, ...expected }] of cases) {
    const response = await fetch(`${server.origin}/token`, { method: "POST", body: new URLSearchParams(CREDENTIALS) });
    const { status, headers } = response;
    expect({ status, type: headers.get("content-type"), retryAfter: headers.get("retry-after") }).toMatchObject(
      expected,
    );
    expect(await response.text()).toMatch(body);
  }
  await server.event(({ event, do: kind }) => event === "fault" && kind === "delay");
  expect(server.events("fault").map((fault) => fault.do)).toEqual(cases.map(([fault]) => fault.do));
});

test("a route that hangs holds up no other, and one that exits ends the server", async () => {
  await using server = await serve(
    { do: "hang", method: "/token", nth: 1 },
    { do: "exit", method: "/register", code: 7 },
  );
  const hung = tokenRequest(server, CREDENTIALS).catch(() => "unanswered");
  await server.event(({ event }) => event === "fault");
  expect(await tokenRequest(server, CREDENTIALS)).toHaveProperty("access_token");
  await fetch(`${server.origin}/register`, { method: "POST", body: "{}" }).catch(() => {});
  expect([await server.exited, await hung]).toEqual([7, "unanswered"]);
});

test("the metadata can be missing, until a reset starts the count again", async () => {
  const routes = ["/.well-known/oauth-protected-resource", "/.well-known/oauth-authorization-server"];
  await using server = await serve(...routes.map((method) => ({ do: "http_status", status: 404, method, nth: 1 })));
  const statuses = () => Promise.all(routes.map(async (route) => (await fetch(server.origin + route)).status));
  expect([await statuses(), await statuses()]).toEqual([
    [404, 404],
    [200, 200],
  ]);
  await server.control("reset", { method: "POST" });
  expect(await statuses()).toEqual([404, 404]);
});

test("a fault on any request leaves the sign-in alone", async () => {
  await using server = await serve({ do: "http_status" });
  expect(await tokenRequest(server, CREDENTIALS)).toHaveProperty("access_token");
});

test.each([
  [{ do: "invalid_grant", tool: "a" }, "is invalid_grant, so it cannot name a tool."],
  [{ do: "invalid_grant", method: "/register" }, "its method must be /token."],
  [{ do: "oauth_error", method: "tools/call" }, "its method must be /register, /authorize or /token."],
  [{ do: "expire_token", method: "/token" }, "strikes an MCP request"],
  [{ do: "duplicate", grant: "refresh_token" }, "has a grant, so it must do invalid_grant, oauth_error"],
  [{ do: "hang", grant: "refresh" }, "refresh_token"],
])("%j is refused, with the reason", (fault, reason) => {
  expect(() => parseConfig({ tools, faults: [fault] })).toThrow(reason);
});
