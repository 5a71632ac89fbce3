import type { Flags } from "../../rig/settings.ts";
import type { LaunchFlags } from "../options/launch.ts";

export interface SearchFlags extends Flags, LaunchFlags {
  json?: boolean;
  eval?: string;
  selfCheck?: boolean;
  misses?: boolean;
  baseline?: string;
  timeout?: number;
}
