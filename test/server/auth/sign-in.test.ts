import { expect, test } from "bun:test";
import { ClientCredentialsProvider as CredentialsV2 } from "@modelcontextprotocol/client";
import { ClientCredentialsProvider as CredentialsV1 } from "@modelcontextprotocol/sdk/client/auth-extensions.js";
import { httpClient, httpServer, httpTransport, rawHttp } from "../../support/http.ts";
import { newClient } from "../../support/server.ts";
import { bearer, PRESET, REDIRECT, redirectOf, steps, tokenRequest, unattendedProvider } from "./support.ts";

const ping = (server, token) => rawHttp(server.url, bearer(token)).post("initialize", {});

test.each(["v1", "v2"])("the %s client registers, signs in with PKCE and refreshes an expired token", async (sdk) => {
  await using server = await httpServer([
    "--auth",
    "oauth",
    "--token-ttl",
    "2",
    "--scope",
    "tools.read",
    "--log-level",
    "debug",
  ]);
  const authProvider = unattendedProvider();
  const first = httpTransport(sdk, server.url, { authProvider });
  await expect(newClient(sdk).connect(first)).rejects.toThrow();
  await first.finishAuth(sdk === "v1" ? authProvider.kept.callback.get("code") : authProvider.kept.callback);
  const { access_token, refresh_token } = authProvider.kept.tokens;

  await using client = await httpClient(sdk, server.url, { authProvider });
  while (authProvider.kept.tokens.access_token === access_token) {
    expect((await client.callTool({ name: "payments_get_balance", arguments: {} })).isError).toBe(false);
    await Bun.sleep(100);
  }
  expect(steps(server).slice(0, 4)).toEqual(["register", "authorize", "authorization_code", "refresh_token"]);
  expect((await ping(server, access_token)).status).toBe(401);
  const log = JSON.stringify(server.events());
  for (const secret of [access_token, refresh_token, authProvider.kept.callback.get("code")])
    expect(log).not.toContain(secret.slice(-20));
});

test.each([
  ["v1", CredentialsV1],
  ["v2", CredentialsV2],
])("the %s client signs in with client credentials", async (sdk, Credentials) => {
  await using server = await httpServer(["--auth", "oauth"]);
  const authProvider = new Credentials({
    clientId: PRESET.client_id,
    clientSecret: PRESET.client_secret,
    expectedIssuer: server.origin,
  });
  await using client = await httpClient(sdk, server.url, { authProvider });
  expect((await client.listTools()).tools).not.toBeEmpty();
  expect(steps(server)).toEqual(["client_credentials"]);
});

test("a missing, forged or misused token gets 401, and too few scopes 403", async () => {
  await using server = await httpServer(["--auth", "oauth", "--scope", "read,write"]);
  await using other = await httpServer(["--auth", "oauth"]);
  const issue = async (from, scope) =>
    (await tokenRequest(from, { ...PRESET, grant_type: "client_credentials", scope })).access_token;
  const missing = await rawHttp(server.url).post("ping");
  const metadataUrl = /resource_metadata="(.*?)"/.exec(missing.headers.get("www-authenticate"))[1];
  expect([missing.status, await (await fetch(metadataUrl)).json()]).toEqual([
    401,
    { resource: server.url, authorization_servers: [server.origin], scopes_supported: ["read", "write"] },
  ]);
  expect((await fetch(`${server.origin}/sse`)).status).toBe(401);

  const good = await issue(server, "read write");
  const unsigned = `${Buffer.from('{"alg":"none","typ":"access+jwt"}').toString("base64url")}.${good.split(".")[1]}.`;
  const { client_id } = await (await fetch(`${server.origin}/register`, { method: "POST", body: "{}" })).json();
  for (const token of ["junk", unsigned, client_id, await issue(other, "read write")])
    expect((await ping(server, token)).status).toBe(401);
  const narrow = await ping(server, await issue(server, "read"));
  expect([narrow.status, narrow.headers.get("www-authenticate")]).toEqual([
    403,
    expect.stringContaining('error="insufficient_scope", scope="read write"'),
  ]);
  expect((await ping(server, good)).status).toBe(200);
});

test("the authorization server refuses what OAuth 2.1 forbids", async () => {
  await using server = await httpServer(["--auth", "oauth"]);
  const code_challenge = new Bun.CryptoHasher("sha256").update("verifier").digest("base64url");
  const request = {
    client_id: PRESET.client_id,
    response_type: "code",
    redirect_uri: REDIRECT,
    code_challenge,
    code_challenge_method: "S256",
    state: "s",
  };
  const url = (changes) => `${server.origin}/authorize?${new URLSearchParams({ ...request, ...changes })}`;
  const redeem = (code, changes) =>
    tokenRequest(server, { ...PRESET, grant_type: "authorization_code", code, code_verifier: "verifier", ...changes });
  const newCode = async () => (await redirectOf(url())).get("code");

  expect((await fetch(url({ redirect_uri: "https://elsewhere.example/" }), { redirect: "manual" })).status).toBe(400);
  expect(Object.fromEntries(await redirectOf(url({ code_challenge_method: "plain" })))).toMatchObject({
    error: "invalid_request",
    state: "s",
  });
  expect((await redeem(await newCode(), { code_verifier: "wrong" })).error).toBe("invalid_grant");
  expect((await redeem(await newCode(), { client_secret: "wrong" })).error).toBe("invalid_client");
  const code = await newCode();
  const { refresh_token } = await redeem(code);
  expect((await redeem(code)).error).toBe("invalid_grant");
  expect(
    (await tokenRequest(server, { ...PRESET, grant_type: "refresh_token", refresh_token, scope: "admin" })).error,
  ).toBe("invalid_scope");
  expect((await ping(server, refresh_token)).status).toBe(401);
});

test("a session belongs to whoever opened it", async () => {
  await using server = await httpServer(["--auth", "oauth", "--token", "fixed-token"]);
  const { access_token } = await tokenRequest(server, { ...PRESET, grant_type: "client_credentials" });
  const owner = await rawHttp(server.url, bearer("fixed-token")).initialize();
  const intruder = rawHttp(server.url, { headers: { ...owner.headers, ...bearer(access_token).headers } });
  expect([(await owner.post("ping")).status, (await intruder.post("ping")).status]).toEqual([200, 404]);
});

test("--auth bearer makes a token if it is given none, and prints it on stdout only", async () => {
  await using server = await httpServer(["--auth", "bearer"]);
  const token = (await server.next((line) => line.startsWith("Bearer token: "))).slice(14);
  expect([(await ping(server, token)).status, (await ping(server, "other")).status]).toEqual([200, 401]);
  expect(JSON.stringify([server.events(), server.stderr])).not.toContain(token);
});
