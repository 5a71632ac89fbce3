import { type Command, Option } from "commander";
import { HTTP_SETTINGS, SERVING_SETTINGS, SETTINGS, type Setting, type SettingName } from "../../rig/setting-table.ts";
import { repeated } from "./parsers.ts";

/** The settings of a server over stdio, for commands that start one for each of several modes. */
export const ALL_BUT_MODE = (Object.keys(SERVING_SETTINGS) as SettingName[]).filter((name) => name !== "mode");

export const OTHER_VARIABLES = `
Other variables, with --upstream:
  MCP_UPSTREAM_WAIT          seconds that the first listing waits for slow servers (default: 8)
  MCP_UPSTREAM_TIMEOUT       seconds for a handshake, a page or a ping (default: 30)
  MCP_UPSTREAM_CALL_TIMEOUT  seconds that a call may go without progress (default: 600)
  MCP_UPSTREAM_OWN_SERVERS   clients that may have their own copies of the servers (default: 8)`;

/**
 * Adds the flags of these settings to a command. Pass what it parses to `resolveSettings` or `readSettings`.
 *
 * @example
 * addServingOptions(command, ["config", "tools"]).action((flags) => resolveSettings(flags));
 */
export function addServingOptions(command: Command, names: readonly SettingName[]): Command {
  for (const name of names) {
    const { flag, variable, help, withProfile, repeats, hidden }: Setting<unknown> = SETTINGS[name];
    const more = withProfile && names.includes("profile") ? `; with --profile, ${withProfile}` : "";
    const option = new Option(flag, `${help}${more} [${variable}]`).hideHelp(hidden === true);
    if (repeats) option.argParser(repeated);
    if (name in HTTP_SETTINGS) option.helpGroup("HTTP options:");
    command.addOption(option);
  }
  return command;
}
