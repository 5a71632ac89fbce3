import type { Flags } from "../../rig/settings.ts";

export interface SearchFlags extends Flags {
  json?: boolean;
  eval?: string;
  selfCheck?: boolean;
  misses?: boolean;
  baseline?: string;
  client?: string[];
  bin?: string;
  model?: string[];
  arg?: string[];
  env?: string[];
  timeout?: number;
}
