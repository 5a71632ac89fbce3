import { MODE_NAMES } from "../modes/modes.ts";
import type { Transport } from "../probe/harness/test-server.ts";
import { loadToolsUnderTest } from "../probe/harness/tools-under-test.ts";
import { type ClientResults, probeClient } from "../probe/run-scenarios.ts";
import { chooseScenarios, SCENARIOS } from "../probe/scenarios.ts";
import { type Flags, modesOf, resolveSettings } from "../rig/settings.ts";
import { pending } from "../system/pending.ts";
import { onInterrupt } from "../system/process/exit.ts";
import { print, printJson, showProgress, warn } from "../system/terminal/print.ts";
import { table } from "../system/terminal/table.ts";
import { toMs } from "../system/time.ts";
import { UserError } from "../system/user-error.ts";
import { handshakeProtocols } from "../toolset/protocols.ts";
import { clientsToRun } from "./clients-to-run.ts";
import type { LaunchFlags } from "./options/launch.ts";
import type { EntryFlags } from "./options/own-servers.ts";
import { ownSource } from "./own-servers.ts";
import { type OutputFlags, prepareOutput } from "./probe-output.ts";

export interface ProbeFlags extends Flags, LaunchFlags, EntryFlags, OutputFlags {
  /** A server's own, after `--`. */
  commandLine: string[];
  mode?: string[];
  guided?: boolean;
  clientConfig?: string;
  list?: boolean;
  scenario?: string[];
  slow?: boolean;
  transport: Transport;
  timeout?: number;
  jobs: number;
}

const NOT_WHEN_GUIDED = [
  "bin",
  "model",
  "command",
  "arg",
  "env",
  "slow",
  "config",
  "upstream",
  "url",
  "tools",
  "mode",
] as const;

export async function runProbe(flags: ProbeFlags): Promise<void> {
  if (flags.list) return listScenarios(flags);
  const present = await prepareOutput(flags);
  if (!flags.guided) return present(await probeAll(flags));

  // Ctrl-C ends the wait, not the command: the run is judged and reported as it stands.
  const enough = pending();
  const done = probeGuided(flags, enough.promise).then((results) => present([results]));
  const forget = onInterrupt(async (): Promise<number> => {
    enough.resolve();
    await done;
    return Number(process.exitCode ?? 0);
  });
  await done.finally(forget);
}

function listScenarios({ json }: ProbeFlags): void {
  const scenarios = SCENARIOS.map(({ name, question, group, transport }) => {
    const needs =
      group === "slow" ? "--slow" : group === "own" ? "--config" : transport === "http" ? "--transport http" : null;
    return { name, question, needs };
  });
  if (json) printJson({ scenarios });
  else
    print(
      table(
        ["Scenario", "With", "Question"],
        scenarios.map(({ name, needs, question }) => [name, needs ?? "", question]),
      ),
    );
}

async function probeAll(flags: ProbeFlags): Promise<ClientResults[]> {
  const { scenario = [], slow = false, transport, timeout = 120, jobs } = flags;
  if (flags.clientConfig !== undefined)
    throw new UserError("--client-config needs --guided. Other runs never touch a client's config.");
  const clientsUnderTest = await clientsToRun(flags);
  const named = modesOf(flags);
  const settings = resolveSettings({ ...flags, mode: named?.[0] });
  const source = ownSource(flags.commandLine, flags);
  if (source && flags.tools !== undefined)
    throw new UserError("--tools sizes the built-in catalog, so it cannot go with a server of your own.");
  const hasOwnTools = source !== undefined;
  const scenarios = chooseScenarios({ names: scenario, slow, transport, hasOwnTools });
  const toolsUnderTest = await loadToolsUnderTest(source, settings);
  const canBeDynamic = handshakeProtocols(settings.protocols).length > 0;
  const modes = named ?? MODE_NAMES.filter((name) => name !== "dynamic" || canBeDynamic);

  const results: ClientResults[] = [];
  const forget = onInterrupt(async () => showProgress());
  let started = 0;
  for (const clientUnderTest of clientsUnderTest) {
    const onStart = ({ name }: { name: string }): void =>
      showProgress(`[${++started}/${clientsUnderTest.length * scenarios.length}] ${clientUnderTest.name}: ${name}`);
    results.push(
      await probeClient(clientUnderTest, {
        scenarios,
        toolsUnderTest,
        modes,
        transport,
        protocol: settings.protocol,
        deadlineMs: toMs(timeout),
        jobs,
        onStart,
      }),
    );
  }
  forget();
  showProgress();
  return results;
}

async function probeGuided(flags: ProbeFlags, enough: Promise<void>): Promise<ClientResults> {
  const { client = [], clientConfig, scenario = [], transport, timeout = 900 } = flags;
  const clash = NOT_WHEN_GUIDED.find((name) => flags[name] !== undefined) ?? (transport === "http" && "transport http");
  if (clash)
    throw new UserError(`--guided cannot go with --${clash}: you run the client yourself, on the canary tools.`);
  const idle = (["header", "serverEnv", "serverName", "pageSize", "protocol"] as const).find(
    (name) => flags[name] !== undefined,
  );
  if (idle) warn(`--${idle.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`)} does nothing with --guided.`);
  if (flags.commandLine.length > 0) throw new UserError("--guided cannot go with a server's command.");
  if (client.length > 1) throw new UserError("--guided takes one --client.");
  const { configTarget } = await import("../clients/known.ts");
  const { guide } = await import("../probe/guided/guide.ts");
  const target = configTarget({ client: client[0], clientConfig });
  return guide({ target, scenarios: scenario, deadlineMs: toMs(timeout), enough });
}
