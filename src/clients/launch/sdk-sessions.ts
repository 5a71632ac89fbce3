/** Each SDK as its own documentation uses it: its own transports, one `listTools()`, and no repairs of ours. */
import type { JsonObject } from "../../system/json.ts";
import type { ServerAddress } from "./task.ts";
import { connectSigningIn } from "./unattended-sign-in.ts";

/** The versions inside this executable. A test checks them against the lockfile. */
export const SDK_VERSIONS = { "sdk-v1": "1.32.3", "sdk-v2": "2.6.0" } as const;
export type SdkName = keyof typeof SDK_VERSIONS;

type Listed = readonly { name: string; description?: string; inputSchema: unknown }[];

export interface SdkSession {
  instructions?: string;
  /** The listing, fetched again once the server has said that it changed. */
  tools(): Promise<Listed>;
  call(name: string, args: JsonObject): Promise<JsonObject>;
  close(): Promise<void>;
}

export function openSdk(name: SdkName, server: ServerAddress, timeout?: number): Promise<SdkSession> {
  return (name === "sdk-v1" ? openV1 : openV2)({ name, version: SDK_VERSIONS[name] }, server, timeout);
}

type Open = (info: { name: string; version: string }, server: ServerAddress, timeout?: number) => Promise<SdkSession>;

const openV1: Open = async (info, server, timeout) => {
  const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
  const { StdioClientTransport } = await import("@modelcontextprotocol/sdk/client/stdio.js");
  const { StreamableHTTPClientTransport } = await import("@modelcontextprotocol/sdk/client/streamableHttp.js");
  const listing = cached(() => client.listTools());
  const client: InstanceType<typeof Client> = new Client(info, listing.options);
  if ("url" in server) {
    await connectSigningIn(async (authProvider, answer) => {
      const transport = new StreamableHTTPClientTransport(new URL(server.url), { authProvider });
      if (answer) await transport.finishAuth(answer.get("code") ?? "");
      await client.connect(transport);
    });
  } else await client.connect(new StdioClientTransport({ command: server.command, args: [...server.args] }));
  return {
    instructions: client.getInstructions(),
    tools: listing.tools,
    call: (name, args) => client.callTool({ name, arguments: args }, undefined, { timeout }),
    close: () => client.close(),
  };
};

const openV2: Open = async (info, server, timeout) => {
  const { Client, StreamableHTTPClientTransport } = await import("@modelcontextprotocol/client");
  const { StdioClientTransport } = await import("@modelcontextprotocol/client/stdio");
  const listing = cached(() => client.listTools());
  const client: InstanceType<typeof Client> = new Client(info, {
    ...listing.options,
    versionNegotiation: { mode: "auto" },
  });
  if ("url" in server) {
    await connectSigningIn(async (authProvider, answer) => {
      const transport = new StreamableHTTPClientTransport(new URL(server.url), { authProvider });
      if (answer) await transport.finishAuth(answer);
      await client.connect(transport);
    });
  } else await client.connect(new StdioClientTransport({ command: server.command, args: [...server.args] }));
  return {
    instructions: client.getInstructions(),
    tools: listing.tools,
    call: (name, args) => client.callTool({ name, arguments: args }, { timeout }),
    close: () => client.close(),
  };
};

function cached(list: () => Promise<{ tools: Listed }>) {
  let listing: Promise<Listed> | undefined;
  const onChanged = (): void => {
    listing = undefined;
  };
  return {
    options: { listChanged: { tools: { autoRefresh: false, debounceMs: 0, onChanged } } },
    tools: (): Promise<Listed> => (listing ??= list().then(({ tools }) => tools)),
  };
}
