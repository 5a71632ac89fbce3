import { type Command, Option } from "commander";
import { HTTP_SETTINGS, SERVING_SETTINGS, SETTINGS, type Setting, type SettingName } from "../../rig/setting-table.ts";
import { repeated } from "./parsers.ts";

/** The settings of a server over stdio, for commands that start one. */
export const STDIO_SETTINGS = Object.keys(SERVING_SETTINGS) as SettingName[];

/**
 * Adds the flags of these settings to a command. Pass what it parses to `resolveSettings` or `readSettings`.
 *
 * @example
 * addServingOptions(command, ["config", "tools"]).action((flags) => resolveSettings(flags));
 */
export function addServingOptions(command: Command, names: readonly SettingName[] = STDIO_SETTINGS): Command {
  for (const name of names) {
    const { flag, variable, help, repeats }: Setting<unknown> = SETTINGS[name];
    const option = new Option(flag, `${help} [${variable}]`);
    if (repeats) option.argParser(repeated);
    if (name in HTTP_SETTINGS) option.helpGroup("HTTP options:");
    command.addOption(option);
  }
  return command;
}
