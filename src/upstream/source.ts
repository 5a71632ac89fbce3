import type { Emit } from "../events/schema.ts";
import { isEqual } from "../match/match.ts";
import { commandSecrets } from "../secrets/command.ts";
import { within } from "../system/time.ts";
import { prefixesOf } from "../toolset/front-names.ts";
import type { Connection, Source } from "../toolset/types.ts";
import { deadlinesFrom } from "./deadlines.ts";
import { forwardTo } from "./forward.ts";
import { routesOf, type Upstream } from "./routes.ts";
import { readServers, type UpstreamFile } from "./servers-file.ts";
import { supervise } from "./supervisor.ts";
import { forwardingToolset } from "./toolset.ts";

export interface UpstreamOptions extends UpstreamFile {
  /** A mock config to add the listings and each answered call to. */
  record?: string;
  /** Where the `MCP_UPSTREAM_*` deadlines are read from; `env` unless given. */
  variables?: NodeJS.ProcessEnv;
}

/**
 * The real servers of a client's config, as one source with tools named `key___tool`. They start side by side, and all
 * clients share them. Throws `UserError` for a file that cannot be used, before anything is started.
 */
export async function upstreamSource(options: UpstreamOptions, emit: Emit): Promise<Source> {
  const { env = process.env, secrets = commandSecrets } = options;
  const deadlines = deadlinesFrom(options.variables ?? env);
  const { usable, leftOut } = await readServers(options);
  const recorder = options.record
    ? await (await import("./recorder.ts")).openRecorder(options.record, secrets)
    : undefined;
  const connections = new Set<Connection>();
  const prefixes = prefixesOf(usable.map(({ key }) => key));
  let routes = routesOf([]);
  let isReady = false;

  const upstreams = usable.map(({ key, entry }): Upstream => {
    const server = supervise({ key, entry, env, deadlines, emit, onChange });
    return { server, prefix: prefixes.get(key) ?? key, forward: forwardTo(server, deadlines, secrets) };
  });

  function onChange(reason: string): void {
    const before = routes;
    const next = routesOf(upstreams);
    const changed = {
      tools: !isEqual(before.tools, next.tools),
      prompts: !isEqual(before.prompts, next.prompts),
      resources: !isEqual([before.resources, before.resourceTemplates], [next.resources, next.resourceTemplates]),
    };
    // The search index and the footprint are kept for as long as the array is the same.
    routes = changed.tools ? next : { ...next, tools: before.tools };
    void recorder?.listed(routes);
    // No client has been given a listing yet, so none needs telling.
    if (!isReady) return;
    for (const list of ["tools", "resources", "prompts"] as const) {
      if (changed[list]) for (const connection of connections) void connection.notify({ list, reason });
    }
  }

  async function awaitFirstStarts(): Promise<void> {
    const silent = new Set(upstreams.map(({ server }) => server));
    const starts = [...silent].map((server) => server.started().then(() => silent.delete(server)));
    await within(deadlines.waitMs, Promise.all(starts));
    isReady = true;
    const reason = `It has not answered within ${deadlines.waitMs / 1000} s. Its tools are added when it does.`;
    for (const { key } of silent) emit("upstream", { server: key, state: "late", reason });
  }

  for (const fields of leftOut) emit("upstream", fields);
  const ready = awaitFirstStarts();
  const toolset = forwardingToolset(upstreams, () => routes, recorder);

  return {
    streams: true,
    size: () => routes.tools.length,
    open(connection) {
      connections.add(connection);
      return {
        ...toolset,
        redact: (_, args) => secrets.hideArguments(args),
        ready: () => ready,
        close: () => void connections.delete(connection),
      };
    },
    async close() {
      await Promise.all([...upstreams.map(({ server }) => server.close()), recorder?.close()]);
    },
  };
}
