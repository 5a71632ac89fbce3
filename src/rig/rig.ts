import type { Emit } from "../events/schema.ts";
import type { Sink } from "../events/writer.ts";
import type { Service } from "../server/service.ts";
import { VERSION } from "../system/self.ts";
import { handshakeProtocols } from "../toolset/protocols.ts";
import type { Source } from "../toolset/types.ts";
import { applyMode } from "./apply-mode.ts";
import { endpointFor } from "./endpoint-for.ts";
import type { EndpointSearch } from "./endpoint-search.ts";
import { eventLogFor, type LogOptions } from "./event-log.ts";
import { type Settings, serverNameOf } from "./settings.ts";
import { type MakeSource, openSource } from "./source.ts";

/** A source in its mode, with its log, ready for a transport. */
export interface Rig {
  readonly service: Service;
  /** Logs `startup`. Call it once the transport is up. */
  started(url?: string): void;
  /** Starts every client's sequences, found tools and fault counters afresh. */
  reset(): void;
  /** Serves another source from now on, to connected clients too. */
  replace(source: Source): Promise<void>;
  /** Ends the source and the log. Close the transport first. */
  close(reason: string, abandoned?: number): Promise<void>;
}

export interface RigOptions extends LogOptions {
  /** Where events go, besides the log file. */
  sinks: readonly Sink[];
  makeSource?: MakeSource;
  /** Where the source reads its `MCP_*` settings; this process's environment unless given. */
  variables?: NodeJS.ProcessEnv;
  /** It is served inside the user's own process. */
  isInProcess?: boolean;
}

const CATALOG_PAGE_SIZE = 50;
const ENDPOINT_WAIT_MS = 5000;

export async function openRig(
  settings: Settings,
  { sinks, makeSource = openSource, variables, isInProcess = false, ...logOptions }: RigOptions,
): Promise<Rig> {
  const log = eventLogFor(settings, sinks, logOptions);
  // A source may have news before the transport is up, but `startup` is the first event of a run.
  let early: (() => void)[] | undefined = [];
  const emit: Emit = (event, fields) =>
    early ? void early.push(() => log.emit(event, fields)) : log.emit(event, fields);
  let source: Source;
  let endpoint: EndpointSearch | undefined;
  try {
    const warn = (reason: string): void => emit("warning", { reason });
    endpoint = await endpointFor(settings, { warn, waitMs: ENDPOINT_WAIT_MS, variables, secrets: logOptions.secrets });
    source = await makeSource(settings, emit, variables, logOptions.secrets);
  } catch (error) {
    log.close();
    throw error;
  }

  const name = serverNameOf(settings, source);
  const isCatalog = makeSource === openSource && settings.config === undefined && settings.upstream === undefined;
  const pageSize = settings.pageSize ?? (isCatalog ? CATALOG_PAGE_SIZE : "all");
  const service: Service = {
    name,
    source: await applyMode(source, settings, name, emit, endpoint?.search),
    pageSize: pageSize === "all" ? Number.POSITIVE_INFINITY : pageSize,
    protocols: settings.protocols,
    handshakeProtocols: handshakeProtocols(settings.protocols),
    log,
    searchTool: settings.searchToolName,
    // The SDK wants 32 bytes at least.
    stateKey: settings.signingKey && `mcp-rig state between rounds of a call: ${settings.signingKey}`,
    issuesTokens: settings.auth === "oauth",
    tallies: new Map(),
    sessions: new Set(),
  };

  function warnOfIdleFaults({ idleFaults, name: defaultTarget = name }: Source, isRunning: boolean): void {
    const { http, auth = "none", protocols, searchToolName } = settings;
    const served = {
      isHttp: http !== undefined,
      auth,
      protocols,
      searchToolName,
      defaultTarget,
      isRunning,
      isInProcess,
    };
    for (const reason of idleFaults?.(served) ?? []) emit("warning", { reason });
  }
  warnOfIdleFaults(source, false);

  function reset(): void {
    service.tallies.clear();
    service.pickOnOpening = undefined;
    service.source.reset?.();
    for (const session of service.sessions) session.reset();
  }

  return {
    service,
    reset,
    started(url) {
      log.emit("startup", {
        version: VERSION,
        server_name: name,
        catalog_size: source.size(),
        search_tool_name: settings.searchToolName,
        search_top_k: settings.topK,
        list_page_size: pageSize,
        log_file: settings.logFile ?? null,
        url,
      });
      for (const write of early ?? []) write();
      early = undefined;
    },
    async replace(next) {
      const before = service.source;
      service.source = await applyMode(next, settings, name, emit, endpoint?.search);
      warnOfIdleFaults(next, true);
      reset();
      await before.close?.();
    },
    async close(reason, abandoned) {
      endpoint?.close();
      await service.source.close?.();
      log.emit("shutdown", { reason, abandoned: abandoned || undefined });
      log.close();
    },
  };
}
