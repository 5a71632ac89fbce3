import { stderrSink } from "../events/stderr.ts";
import { commandSecrets } from "../secrets/command.ts";
import { relay, UPSTREAM_ENDED } from "../server/relay/relay.ts";
import type { Tap } from "../server/relay/tap.ts";
import { processPipe } from "../server/stdio/pipe.ts";
import { VERSION } from "../system/self.ts";
import { warn } from "../system/terminal/print.ts";
import { messageOf, UserError } from "../system/user-error.ts";
import { plural, series } from "../system/words.ts";
import { readServers, type Servers } from "../upstream/servers-file.ts";
import { eventLogFor } from "./event-log.ts";
import { runUntilEnded } from "./run-until-ended.ts";
import type { Settings } from "./settings.ts";

/** Relays stdio to the one server of an upstream file, until either side ends or a signal comes. */
export async function servePassthrough(settings: Settings, file: string): Promise<void> {
  const servers = await readServers({ file });
  const { key, entry } = onlyServer(servers, file);
  const recording = settings.record === undefined ? undefined : await startRecording(settings.record);
  const log = eventLogFor(settings, [stderrSink()]);
  log.emit("startup", {
    version: VERSION,
    server_name: key,
    catalog_size: 0,
    search_tool_name: settings.searchToolName,
    search_top_k: settings.topK,
    list_page_size: "all",
    log_file: settings.logFile ?? null,
  });
  for (const fields of servers.leftOut) log.emit("upstream", fields);
  const finish = async (reason: string, abandoned = 0): Promise<void> => {
    await recording?.close();
    log.emit("shutdown", { reason, abandoned: abandoned || undefined });
    log.close();
  };

  const serving = await relay(processPipe(), {
    key,
    entry,
    log,
    searchTool: settings.searchToolName,
    redact: (_, args) => commandSecrets.hideArguments(args),
    tap: recording,
  }).catch(async (error: unknown) => {
    log.emit("upstream", { server: key, state: "failed", reason: messageOf(error) });
    await finish("the upstream server did not start");
    throw error;
  });
  const reason = await runUntilEnded(serving, finish);
  // The client should see what it would have seen without us: a server that died.
  if (reason === UPSTREAM_ENDED) process.exitCode = 1;
}

async function startRecording(path: string): Promise<Tap & { close(): Promise<void> }> {
  const [{ openRecorder }, { relayRecorder }] = await Promise.all([
    import("../upstream/recorder.ts"),
    import("../upstream/relay-recorder.ts"),
  ]);
  const recorder = await openRecorder(path, commandSecrets);
  const note = (loss: string): void => warn(`Recording to ${path}: ${commandSecrets.hide(loss)}`);
  return { ...relayRecorder(recorder, note), close: recorder.close };
}

function onlyServer({ usable, leftOut }: Servers, file: string): Servers["usable"][number] {
  const keys = [
    ...usable.map(({ key }) => key),
    ...leftOut.flatMap(({ server, state }) => (state === "failed" ? server : [])),
  ];
  if (usable[0] && keys.length === 1) return usable[0];
  const which =
    keys.length > 0 ? `${plural(keys.length, "server")}: ${series(keys, "and")}` : "none that can be started";
  throw new UserError(`--passthrough relays to exactly one server, but ${file} has ${which}. Give it a file with one.`);
}
