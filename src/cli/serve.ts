import type { Command } from "commander";
import { DEFAULT_CONFIG } from "../mock/default-config.ts";
import { serve } from "../rig/serve.ts";
import { SETTING_NAMES } from "../rig/setting-table.ts";
import { type Flags, resolveSettings } from "../rig/settings.ts";
import { type MakeSource, namesSource, sourceOfConfig } from "../rig/source.ts";
import { printJson } from "../system/terminal/print.ts";
import { OtherSpelling } from "./options/other-spelling.ts";
import { addServingOptions, OTHER_VARIABLES } from "./options/serving.ts";

export function defineMock(command: Command): void {
  defineServe(command, () => sourceOfConfig(DEFAULT_CONFIG));
}

export function defineServe(command: Command, defaultSource?: MakeSource): void {
  addServingOptions(command, SETTING_NAMES)
    .addOption(new OtherSpelling("--port <port>", "http"))
    .addHelpText("after", OTHER_VARIABLES)
    .option("--print-default-config", "print the echo config, to start your own from")
    .action((flags: Flags & { printDefaultConfig?: true }) => {
      if (flags.printDefaultConfig) return printJson(DEFAULT_CONFIG);
      const settings = resolveSettings(flags);
      return serve(settings, { makeSource: namesSource(settings) ? undefined : defaultSource });
    });
}
