import type { Connection, Tool, Toolset } from "../toolset/types.ts";
import type { ToolSearch } from "./tool-index.ts";

/** Picks tools out of a listing. It gives the same array for the same listing. */
export type Selection = (tools: readonly Tool[]) => readonly Tool[];

export interface ModeOptions {
  searchToolName: string;
  /** In place of the description derived from the toolset. */
  searchToolDescription?: string;
  /** In place of the search tool's own `inputSchema`. */
  searchToolSchema?: Record<string, unknown>;
  /** The search tool and its hits go without annotations. */
  bareSearch?: boolean;
  /** The source's, for a toolset that has none of its own. */
  instructions?: string;
  topK: number;
  /** In place of the built-in ranking. */
  search?: ToolSearch;
  /** The target of a tool that has none. */
  defaultTarget: string;
  /** The tools that stay listed in the modes that hide the rest. */
  pinned: Selection;
  /** Whether a tool must be called by its own name, so that the client's rules see it. Such a tool is also pinned. */
  isDirect(tool: Tool): boolean;
  /** Whether `dispatch` has a second forwarding tool, for read-only tools alone. */
  splitCalls: boolean;
  /** How many found tools `dynamic` keeps listed. */
  maxFound: number;
}

/** Middleware from Toolset to Toolset. The outer function runs once a server, so what it caches is shared by all clients. */
export type Mode = (options: ModeOptions) => (toolset: Toolset, connection: Connection) => Toolset;
