import { toolEntry } from "../../mock/tool-entry.ts";
import { openWithoutClient, warnOfUpstreams } from "../../rig/searchable.ts";
import type { Settings } from "../../rig/settings.ts";
import { openSource } from "../../rig/source.ts";
import { UserError } from "../../system/user-error.ts";
import type { Tool } from "../../toolset/types.ts";
import type { ServerPlan } from "./test-server.ts";

/** The tools that the user wants measured: the built-in catalog, or their own. */
export interface ToolsUnderTest {
  tools: readonly Tool[];
  serverName: string;
  /** A server of these tools. */
  plan: ServerPlan;
}

/**
 * Reads the user's tools once and copies their definitions into a mock. No client ever starts a real server,
 * so no real tool is called and no client is handed a server's secrets.
 */
export async function loadToolsUnderTest(settings: Settings): Promise<ToolsUnderTest> {
  const source = await openSource(settings, warnOfUpstreams);
  try {
    const toolset = await openWithoutClient(source);
    const tools = toolset.list();
    toolset.close?.();
    const file = settings.config ?? settings.upstream;
    if (tools.length === 0) throw new UserError(`There is nothing to probe: ${file ?? "--tools 0"} gives no tools.`);
    const serverName = source.name ?? "mock";
    const { pageSize } = settings;
    if (!file) return { tools, serverName, plan: { settings: { tools: settings.tools, pageSize } } };
    const config = {
      name: serverName,
      instructions: source.instructions,
      validate: false,
      tools: tools.map(mockEntry),
    };
    return {
      tools: tools.map(({ definition, target }) => ({ definition, target })),
      serverName,
      plan: { config, settings: { pageSize } },
    };
  } finally {
    await source.close?.();
  }
}

export function mockEntry({ definition, target }: Tool): Record<string, unknown> {
  return { ...toolEntry(definition), target };
}
