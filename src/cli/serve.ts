import type { Command } from "commander";
import { DEFAULT_CONFIG } from "../mock/default-config.ts";
import { serve } from "../rig/serve.ts";
import { SETTING_NAMES } from "../rig/setting-table.ts";
import { type Flags, resolveSettings } from "../rig/settings.ts";
import { type MakeSource, namesSource, sourceOfConfig } from "../rig/source.ts";
import { printJson } from "../system/terminal/print.ts";
import { examples } from "./options/examples.ts";
import { addServingOptions } from "./options/serving.ts";

export function defineServe(command: Command): void {
  defineServing(command).addHelpText(
    "after",
    examples(
      "mcp-rig --mode gateway --log-file logs/gateway.jsonl",
      "mcp-rig --tools 10000 --mode search",
      "mcp-rig --upstream servers.json --mode dispatch",
      "mcp-rig --profile agentcore --http 8080 --auth oauth",
    ),
  );
}

export function defineMock(command: Command): void {
  defineServing(command, () => sourceOfConfig(DEFAULT_CONFIG)).addHelpText(
    "after",
    examples(
      "mcp-rig mock --print-default-config > my-tools.json",
      "mcp-rig mock --config my-tools.json",
      "mcp-rig mock --config flaky.yaml --http 0",
    ),
  );
}

function defineServing(command: Command, defaultSource?: MakeSource): Command {
  return addServingOptions(command, SETTING_NAMES)
    .option("--print-default-config", "print the echo config, to start your own from")
    .action((flags: Flags & { printDefaultConfig?: true }) => {
      if (flags.printDefaultConfig) return printJson(DEFAULT_CONFIG);
      const settings = resolveSettings(flags);
      return serve(settings, namesSource(settings) ? undefined : defaultSource);
    });
}
