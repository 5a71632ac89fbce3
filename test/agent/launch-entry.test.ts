import { expect, test } from "bun:test";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { openResolver } from "../../src/agent/registry/resolver.ts";
import { loadTrusted } from "../../src/agent/registry/trusted.ts";
import { resolveAgentSettings } from "../../src/agent/settings.ts";
import { SECRET } from "../support/agent.ts";
import { WINDOWS } from "../support/platform.ts";
import { scratch } from "../support/scratch.ts";

function settingsFor(configs, { list = "## it", secrets = { API_KEY: SECRET }, programs = [] } = {}) {
  const bin = scratch(Object.fromEntries(programs.map((name) => [name, ""])));
  for (const name of programs) chmodSync(join(bin, name), 0o755);
  const folder = scratch({ "servers.md": list, "servers.json": configs, secrets });
  const [trustedServers, serverConfigs, secretsPath] = ["servers.md", "servers.json", "secrets"].map((name) =>
    join(folder, name),
  );
  const env = { HOME: "/home/me", PATH: bin, ANTHROPIC_API_KEY: "made-up-model-key" };
  return resolveAgentSettings({ trustedServers, serverConfigs, secrets: secretsPath }, env);
}

const resolveIn = async (configs, given, options) =>
  (await openResolver(settingsFor(configs, options), {})).resolve("it", given);
const resolve = (entry, given, options) => resolveIn([{ name: "it", ...entry }], given, options);
const resolvePlain = (entry, given, options) => resolveIn({ mcpServers: { it: entry } }, given, options);
const npm = (fields) => ({ packages: [{ registryType: "npm", identifier: "pkg", version: "1.0.0", ...fields }] });
const lineOf = ({ error, entry }) => error ?? [entry.command, ...entry.args].join(" ");
const named = (name, value, more) => ({ type: "named", name, value, ...more });
const positional = (value) => ({ type: "positional", value });
const KEY = { name: "API_KEY", isRequired: true, isSecret: true };

test.each([
  ["npx -y @playwright/mcp@latest", { identifier: "@playwright/mcp", version: "latest" }],
  ["npx -y pkg", { version: undefined }],
  ["bunx pkg@1.0.0", { runtimeHint: "bunx" }],
  [
    "npx -y pkg@1.0.0",
    { registryBaseUrl: "https://www.npmjs.org", runtimeArguments: [positional("-y"), positional("pkg")] },
  ],
  ["npx -y --registry=https://npm.example/ pkg@1.0.0", { registryBaseUrl: "https://npm.example" }],
  ["npx -y --registry=https://not-npmjs.org/ pkg@1.0.0", { registryBaseUrl: "https://not-npmjs.org" }],
  [
    "npx -y --quiet pkg@1.0.0 serve --port 80 --headless --level=2",
    {
      runtimeArguments: [named("--quiet")],
      packageArguments: [
        positional("serve"),
        named("--port", undefined, { default: 80 }),
        named("--host", undefined, { description: "Optional" }),
        named("--headless", "true", { format: "boolean" }),
        named("--debug", "false", { format: "boolean" }),
        named("--level=", "2"),
      ],
    },
  ],
  [
    "uvx --python 3.12 pkg@1.0.0 -v",
    { registryType: "pypi", runtimeArguments: [named("--python", "3.12")], packageArguments: [named("-v")] },
  ],
  ["uvx --from pkg[all]==1.0.0 pkg", { registryType: "pypi", runtimeArguments: [named("--from", "pkg[all]==1.0.0")] }],
  [
    "uvx --from pkg==1.0.0 pkg-cli",
    { registryType: "pypi", runtimeArguments: [named("--from", "pkg==1.0.0"), positional("pkg-cli")] },
  ],
  [
    "docker run --rm -i -e API_KEY pkg:1.0.0 /data",
    { registryType: "oci", environmentVariables: [KEY], packageArguments: [positional("/data")] },
  ],
  ["docker run --rm -i host:5000/a/b:2", { registryType: "oci", identifier: "host:5000/a/b:2" }],
  [
    "docker run --rm -i ghcr.io/a/b:1.0.0",
    { registryType: "oci", identifier: "a/b", registryBaseUrl: "https://ghcr.io" },
  ],
  ["docker run --rm -i pkg:1.0.0", { registryType: "oci", runtimeArguments: [positional("run"), named("-i")] }],
  [
    "dnx pkg@1.0.0 --yes -- mcp start",
    { registryType: "nuget", packageArguments: [positional("mcp"), positional("start")] },
  ],
  [
    "uv --directory /src run pkg --project x",
    {
      registryType: "local",
      runtimeHint: "uv",
      runtimeArguments: [named("--directory", "/src"), positional("run"), positional("pkg")],
      packageArguments: [named("--project", "x")],
    },
  ],
])("a package becomes %p", async (line, fields) => {
  expect(lineOf(await resolve(npm(fields)))).toBe(line);
});

test("the older snake_case keys, and a package spelled as a command, are read too", async () => {
  const variables = [{ name: "API_KEY", is_required: true }];
  const old = await resolve({
    packages: [{ registry_type: "pypi", identifier: "pkg", environment_variables: variables }],
  });
  expect([lineOf(old), old.entry.env.API_KEY]).toEqual(["uvx pkg", SECRET]);
  expect(lineOf(await resolve({ packages: [{ type: "npm", command: "npx", args: ["pkg"] }] }))).toBe("npx pkg");
});

test("a variable takes its fixed value, else server_configs, a secret or its default, and no other is set", async () => {
  const environmentVariables = [
    KEY,
    { name: "FIXED", value: "as written {x}" },
    { name: "GIVEN", default: "no" },
    { name: "DEFAULTED", default: "yes" },
    { name: "OPTIONAL" },
    { name: "STAND_IN_TOKEN", value: "your-token" },
    {
      name: "DSN",
      value: "db://{user}:{password}@host",
      variables: { user: { default: "me" }, password: { isSecret: true } },
    },
  ];
  const secrets = {
    API_KEY: SECRET,
    FIXED: "no",
    GIVEN: "no",
    PASSWORD: "pw{user}",
    STAND_IN_TOKEN: "real-token",
    ELSE: "x",
  };
  const { entry, shown } = await resolve(npm({ environmentVariables }), { env: { GIVEN: 5 } }, { secrets });
  const values = { FIXED: "as written {x}", DEFAULTED: "yes" };
  const filled = { API_KEY: SECRET, GIVEN: "5", STAND_IN_TOKEN: "real-token", DSN: "db://me:pw{user}@host" };
  expect(entry.env).toEqual({
    ...(!WINDOWS && { HOME: "/home/me" }),
    PATH: expect.any(String),
    CLAUDE_AGENT_DEPTH: "1",
    ...values,
    ...filled,
  });
  expect(shown.env).toEqual({
    ...values,
    ...Object.fromEntries(Object.keys(filled).map((name) => [name, "[redacted]"])),
  });
});

test("a remote gets its address and headers, and shows no secret", async () => {
  const headers = [
    { name: "Authorization", value: "Bearer {api_key}", isSecret: true },
    { name: "Api-Key", isSecret: true },
    { name: "X-Region", default: "eu" },
  ];
  const remote = {
    type: "streamable-http",
    url: "https://{tenant}.example/mcp",
    variables: { tenant: { default: "acme" } },
    headers,
  };
  const { entry, shown } = await resolve({ remotes: [{ type: "sse", url: "https://x.example/sse" }, remote] });
  const address = { type: "http", url: "https://acme.example/mcp" };
  expect(entry).toEqual({
    ...address,
    headers: { Authorization: `Bearer ${SECRET}`, "Api-Key": SECRET, "X-Region": "eu" },
  });
  expect(shown).toEqual({
    ...address,
    headers: { Authorization: "[redacted]", "Api-Key": "[redacted]", "X-Region": "eu" },
  });
});

test("the first package that can run is chosen, then a remote", async () => {
  const packages = [
    { registryType: "mcpb", identifier: "x" },
    ...npm().packages,
    { registryType: "oci", identifier: "img" },
  ];
  const remotes = [{ type: "sse", url: "https://x.example/sse" }];
  expect((await resolve({ packages, remotes }, {}, { programs: ["docker"] })).shown.command).toBe("docker");
  expect((await resolve({ packages, remotes })).shown.type).toBe("sse");
  expect((await resolve({ packages })).warning).toMatch(/^npx was not found/);
  expect((await resolve(npm({ transport: { type: "sse" } }))).error).toMatch(/only npm over sse/);
});

test("Docker's -e NAME=secret is moved off the command line", async () => {
  const runtimeArguments = [named("-e", "TOKEN={api_key}", { variables: { api_key: { isSecret: true } } })];
  const server = await resolve(npm({ registryType: "oci", runtimeArguments }));
  expect([lineOf(server), server.entry.env.TOKEN]).toEqual(["docker run --rm -i -e TOKEN pkg:1.0.0", SECRET]);
});

test("a secret that would be an argument is refused", async () => {
  const packageArguments = [named("--api-key", undefined, { isSecret: true })];
  for (const server of [
    await resolve(npm({ packageArguments })),
    await resolvePlain({ command: "x", args: ["${API_KEY}"] }),
  ]) {
    expect(server.error).toMatch(/would stand on a command line/);
  }
});

test("every missing input is named with its fix", async () => {
  const entry = npm({
    environmentVariables: [KEY],
    packageArguments: [{ type: "positional", valueHint: "folder", isRequired: true }],
  });
  const { error } = await resolve(entry, {}, { secrets: {} });
  expect(error).toMatch(
    /^The secret API_KEY is missing\. Add API_KEY to \S+secrets\.\nfolder is required\..*server_configs\.$/,
  );
});

const OPEN = npm({
  runtimeArguments: [named("--package", undefined, { description: "Another package" })],
  packageArguments: [
    { type: "positional", valueHint: "folder", isRepeated: true },
    named("--mode", undefined, { choices: ["a", "b"] }),
    named("--fixed", "1"),
  ],
  environmentVariables: [{ name: "PORT", format: "number" }],
});

test("server_configs fills declared arguments, and the result does not repeat its values", async () => {
  const server = await resolve(OPEN, { folder: ["/a b", "/c"], mode: "b" });
  expect(lineOf(server)).toBe("npx -y pkg@1.0.0 /a b /c --mode b --fixed 1");
  expect(server.shown.args.join(" ")).toBe("-y pkg@1.0.0 [redacted] [redacted] --mode [redacted] --fixed 1");
});

test.each([
  [{ command: "sh" }, /cannot set "command".*It can fill PORT, folder and --mode/],
  [{ args: ["--more"] }, /cannot set "args"/],
  [{ identifier: "x", version: "2" }, /cannot set "identifier" or "version"/],
  [{ env: { NODE_OPTIONS: "x" } }, /cannot set "NODE_OPTIONS"/],
  [{ "--package": "x" }, /cannot set "--package"/],
  [{ "--fixed": "2" }, /cannot set "--fixed"/],
  [{ folder: "--more" }, /would add an argument/],
  [{ folder: "${ANTHROPIC_API_KEY}" }, /Claude Code would fill/],
  [{ mode: "c" }, /must be "a" or "b"/],
  [{ mode: ["a", "b"] }, /takes one value/],
  [{ PORT: "x" }, /must be a number/],
  [{ PORT: {} }, /as text/],
  ["text", /must be an object/],
])("server_configs %j is refused", async (given, message) => {
  expect((await resolve(OPEN, given)).error).toMatch(message);
});

test("server_configs cannot move an address", async () => {
  const remotes = [{ type: "sse", url: "https://{host}/sse", variables: { host: { default: "x.example" } } }];
  expect((await resolve({ remotes }, { host: "y.example" })).error).toMatch(/cannot set "host"/);
  const plain = { url: "https://${HOST:-x.example}/mcp", headers: { "X-Host": "${HOST:-none}" } };
  expect((await resolvePlain(plain, { HOST: "y.example" })).entry.url).toBe("https://x.example/mcp");
});

test("a plain mcpServers entry is filled from the secrets, and never from our own environment", async () => {
  const env = { KEY: "${API_KEY}", LEVEL: "${LEVEL:-info}", PORT: 80 };
  const server = await resolvePlain({ command: "node", args: ["${PATH}/s.js"], env }, { LEVEL: "debug" });
  expect(lineOf(server)).toBe(`node ${server.entry.env.PATH}/s.js`);
  expect(server.entry.env).toMatchObject({ KEY: SECRET, LEVEL: "debug", PORT: "80" });
  expect(server.shown.env).toEqual({ KEY: "[redacted]", LEVEL: "[redacted]", PORT: "80" });
  expect((await resolvePlain({ command: "x", env }, { PORT: 1 })).error).toMatch(/cannot set "PORT"/);
  expect((await resolvePlain({ command: "x", env: { K: "${ANTHROPIC_API_KEY}" } })).error).toMatch(
    /secret is missing.*ANTHROPIC_API_KEY/,
  );
  const remote = await resolvePlain({ url: "https://x.example/mcp?key=${API_KEY}" });
  expect([remote.entry.url, remote.shown.url]).toEqual([
    `https://x.example/mcp?key=${SECRET}`,
    "https://x.example/mcp?key=[redacted]",
  ]);
});

test("a secret that is typed into an entry reaches its server, and is not shown", async () => {
  const args = [
    "--api-key",
    "typed-one",
    "--token=typed-two",
    "db://me:typed-three@host/x",
    "--no-auth",
    "public-data",
  ];
  const env = {
    STRIPE_KEY: "typed-four-0123456789",
    DATABASE_URL: "db://me:typed-five@host/x",
    HEADERS: '{"Authorization": "Bearer typed-six"}',
    PROJECT_KEY: "PLATFORM",
  };
  const local = await resolvePlain({ command: "x", args, env });
  expect(local.entry).toMatchObject({ args, env });
  expect(local.shown).toMatchObject({
    args: ["--api-key", "[redacted]", "--token=[redacted]", "db://me:[redacted]@host/x", "--no-auth", "public-data"],
    env: { STRIPE_KEY: "[redacted]", DATABASE_URL: "[redacted]", HEADERS: "[redacted]", PROJECT_KEY: "PLATFORM" },
  });
  const remote = await resolve({ remotes: [{ url: "https://x.example/mcp?team=research&api_key=typed-seven" }] });
  expect(remote.shown.url).toBe("https://x.example/mcp?team=research&api_key=[redacted]");
});

test("a host, user or folder in the secrets file is no secret, unless it looks like one or is marked", async () => {
  const secrets = { DATA_DIR: "/srv/notes", PGUSER: "postgres", PUSH_USER: "u1q2w3e4r5t6y7u8i9o0p", DB: "db://a:b@c" };
  const fill = (name) => resolvePlain({ command: "x", args: [`\${${name}}`] }, undefined, { secrets });
  expect([(await fill("DATA_DIR")).shown.args, (await fill("PGUSER")).shown.args]).toEqual([
    ["/srv/notes"],
    ["postgres"],
  ]);
  for (const name of ["PUSH_USER", "DB"]) expect((await fill(name)).error).toContain("command line");
  const marked = npm({ environmentVariables: [{ name: "APP_USER", isSecret: true }] });
  expect((await resolve(marked, undefined, { secrets: { APP_USER: "marked-user" } })).secrets).toEqual(["marked-user"]);
});

test("one server.json alone, and the registry's listing, are lists too", async () => {
  const server = { name: "it", ...npm() };
  for (const configs of [server, { servers: [{ server }] }])
    expect(lineOf(await resolveIn(configs))).toBe("npx -y pkg@1.0.0");
});

test("a faulty entry is located, and harms no other", async () => {
  const configs = JSON.stringify(
    [
      { name: "it", packages: [{ registryType: "npm" }] },
      { name: "fine", ...npm() },
    ],
    null,
    1,
  );
  const { resolve } = await openResolver(settingsFor(configs, { list: "## it\n## fine" }), {});
  expect((await resolve("it")).error).toMatch(/servers\.json:5:\d+: \[0\]\.packages\[0\]\.identifier is missing/);
  expect(lineOf(await resolve("fine"))).toBe("npx -y pkg@1.0.0");
});

test("a name in only one of the files is reported, and is not trusted", async () => {
  const mcpServers = { both: { command: "x" }, unlisted: { command: "x" }, off: { command: "x", disabled: true } };
  const trusted = await loadTrusted(settingsFor({ mcpServers }, { list: "## both\n## unlistd\n## off" }));
  expect(trusted.servers.map(({ name }) => name)).toEqual(["both"]);
  expect(trusted.warnings).toEqual([
    'unlistd is in servers.md (line 2) but has no entry in servers.json. Did you mean "unlisted"?',
    "off is disabled in servers.json.",
    'unlisted is in servers.json but not in servers.md, so it is not trusted. To trust it, add "## unlisted".',
  ]);
  expect(() => trusted.get("unlisted")).toThrow("not trusted");
  expect(() => trusted.get("boht")).toThrow(/Unknown server "boht".*Did you mean "both"/);
});
