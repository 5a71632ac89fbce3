import { Option } from "commander";
import { MODE_NAMES } from "../../modes/modes.ts";
import { lastListed, listed } from "./parsers.ts";

/** The `--mode` of a command that takes several. `help` goes on from the names. */
export function modesOption(help: string): Option {
  return new Option("--mode <modes>", `any of ${MODE_NAMES.join(", ")}, ${help}`).argParser(listed);
}

/** The same, where a later `--mode` replaces an earlier one. */
export function lastModesOption(help: string): Option {
  return modesOption(help).argParser(lastListed("--mode"));
}
