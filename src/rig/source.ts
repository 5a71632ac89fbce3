import type { Emit } from "../events/schema.ts";
import type { Redactor } from "../secrets/redactor.ts";
import type { Source } from "../toolset/types.ts";
import type { Settings } from "./settings.ts";

/** Makes the source of a server. Its events go to `emit`, and its `MCP_*` settings come from `variables`. */
export type MakeSource = (
  settings: Settings,
  emit: Emit,
  variables?: NodeJS.ProcessEnv,
  secrets?: Redactor,
) => Source | Promise<Source>;

/** The source that the settings name: a config, real servers, or else the built-in catalog. Only that one is loaded. */
export async function openSource(
  { config, upstream, record, repair, http, tools }: Settings,
  emit: Emit,
  variables?: NodeJS.ProcessEnv,
  secrets?: Redactor,
): Promise<Source> {
  if (config !== undefined) {
    const [{ loadConfig }, { mockSource }] = await Promise.all([
      import("../mock/load.ts"),
      import("../mock/source.ts"),
    ]);
    return mockSource(await loadConfig(config));
  }
  if (upstream !== undefined) {
    return (await import("../upstream/source.ts")).upstreamSource(
      { file: upstream, record, repair, ownPort: http, variables, secrets },
      emit,
    );
  }
  return (await import("../catalog/source.ts")).catalogSource(tools);
}

/** The source of a config that is already in hand. It may name files only if `folder` says where they are. */
export async function sourceOfConfig(config: unknown, folder?: string): Promise<Source> {
  const [{ parseConfig }, { mockSource }] = await Promise.all([import("../mock/load.ts"), import("../mock/source.ts")]);
  return mockSource(parseConfig(config, folder));
}

export function namesSource({ config, upstream, tools }: Settings): boolean {
  return config !== undefined || upstream !== undefined || tools !== undefined;
}

/** Throws the `UserError` that serving would, for a config or upstream file that is wrong. It starts nothing. */
export async function checkSourceFiles({ config, upstream }: Settings): Promise<void> {
  if (config !== undefined) await (await import("../mock/load.ts")).loadConfig(config);
  if (upstream !== undefined) await (await import("../upstream/servers-file.ts")).readServers({ file: upstream });
}
