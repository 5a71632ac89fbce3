import { type Command, Option } from "commander";
import { runSdkAgent } from "../clients/launch/sdk-agent.ts";
import type { SdkName } from "../clients/launch/sdk-sessions.ts";
import { CLIENT_NAMES } from "../probe/harness/client-under-test.ts";
import { addLaunchOptions, jobsOption } from "./options/launch.ts";
import { lastModesOption } from "./options/modes.ts";
import { addOwnServerOptions } from "./options/own-servers.ts";
import { listed, namesOrFile, repeated, timeoutSeconds } from "./options/parsers.ts";
import { addProbeOutputOptions } from "./options/probe-output.ts";
import { addServingOptions } from "./options/serving.ts";
import type { ProbeFlags } from "./probe-run.ts";

export function defineProbe(command: Command): void {
  command
    .optionsGroup("Clients:")
    .option(
      "--client <names>",
      `${CLIENT_NAMES.join(", ")}, or a JSON or YAML file that describes one (default: each one found)`,
      namesOrFile,
    )
    .option(
      "--command <line>",
      "run your own agent, with {mcp_config}, {model_url} and more filled in; repeat it for more",
      repeated,
    );
  addLaunchOptions(command)
    .option("--guided", "for a windowed client: install canary tools and print a prompt to paste")
    .option("--client-config <file>", "with --guided: the client's config file (default: its usual one)")
    .optionsGroup("Scenarios:")
    .option("--list", "list the scenarios")
    .option("--scenario <names>", "run only these (default: all that need no other flag)", listed)
    .option("--slow", "add the scenarios that wait on timeouts or search for caps")
    .addOption(
      new Option("--transport <name>", "how the client reaches the server").choices(["stdio", "http"]).default("stdio"),
    )
    .option("--timeout <seconds>", "the deadline of each run (default: 120; with --guided, 900)", timeoutSeconds)
    .addOption(jobsOption("scenarios"))
    .optionsGroup("The server:");
  addOwnServerOptions(command).addOption(
    lastModesOption("in which to measure the footprint (default: all five) [MCP_MODE]"),
  );
  addServingOptions(command, ["tools", "pageSize", "protocol"]);
  addProbeOutputOptions(command)
    .addOption(new Option("--be-agent <sdk>").choices(["sdk-v1", "sdk-v2"]).hideHelp())
    .action(async (commandLine: string[], flags: ProbeFlags & { beAgent?: SdkName }) =>
      flags.beAgent
        ? runSdkAgent(flags.beAgent, process.env)
        : (await import("./probe-run.ts")).runProbe({ ...flags, commandLine }),
    );
}
