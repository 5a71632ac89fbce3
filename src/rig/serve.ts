import { memorySink } from "../events/memory.ts";
import { stderrSink } from "../events/stderr.ts";
import { processPipe, writeStderr } from "../server/stdio/pipe.ts";
import { servePipe } from "../server/stdio/serve-pipe.ts";
import { exit } from "../system/process/exit.ts";
import { print } from "../system/terminal/print.ts";
import { openRig, type Rig, type RigOptions } from "./rig.ts";
import { runUntilEnded } from "./run-until-ended.ts";
import type { Settings } from "./settings.ts";

/** How much of the latest events the control routes can give back. */
const KEPT_EVENT_BYTES = 8_000_000;

type ServeOptions = Pick<RigOptions, "makeSource" | "hasRealTraffic">;

/** Serves as this process's one job, until input ends or a signal comes. */
export async function serve(settings: Settings, options: ServeOptions = {}): Promise<void> {
  if (settings.passthrough && settings.upstream) {
    return (await import("./passthrough.ts")).servePassthrough(settings, settings.upstream);
  }
  return settings.http === undefined ? serveStdio(settings, options) : serveHttp(settings, options);
}

async function serveStdio(settings: Settings, options: ServeOptions): Promise<void> {
  const rig = await openRig(settings, { sinks: [stderrSink()], ...options });
  rig.started();
  await runUntilEnded(servePipe(rig.service, processPipe(), crashOf(rig)), rig.close);
}

async function serveHttp(given: Settings, options: ServeOptions): Promise<void> {
  const madeToken = given.auth === "bearer" && given.token === undefined ? crypto.randomUUID() : undefined;
  const settings = { ...given, token: given.token ?? madeToken };
  const events = memorySink(KEPT_EVENT_BYTES);
  const rig = await openRig(settings, { sinks: [stderrSink(), events], ...options });
  const { controlNotice, serveRigOverHttp } = await import("./http.ts");
  const serving = await serveRigOverHttp(rig, settings, { events, crash: crashOf(rig), writeStderr });
  print(`Serving at ${serving.url}`);
  if (madeToken) print(`Bearer token: ${madeToken}`); // On stdout, because stderr is the log.
  const notice = controlNotice(settings);
  if (notice) print(notice);
  await runUntilEnded(serving, rig.close);
}

/** A crash leaves no `shutdown` event, and answers nothing more. */
function crashOf(rig: Rig): (code: number) => void {
  return (code) => {
    rig.service.log.close();
    process.exitCode = code;
    void exit(code);
  };
}
