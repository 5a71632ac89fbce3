import { clip } from "../system/words.ts";

/** MCP's limit on a tool's name, so that no legal name is ever cut. */
export const LONGEST_TOOL = 128;

export type Cut = typeof clip;

const uncut: Cut = (text) => text;

/** What shortens a text for the report: nothing, under `--all`. */
export function cutter(isWhole: boolean): Cut {
  return isWhole ? uncut : clip;
}
