import type { Connection } from "../../toolset/types.ts";
import type { MockConfig, MockPrompt, MockResource, MockTemplate, MockTool } from "../config.ts";
import type { ResourceBody } from "../schema/response.ts";
import type { LiveList } from "./live-list.ts";

/** All that a mock remembers about one client. */
export interface MockState {
  readonly config: MockConfig;
  readonly connection: Connection;
  readonly tools: LiveList<MockTool>;
  readonly prompts: LiveList<MockPrompt>;
  readonly resources: LiveList<MockResource>;
  readonly templates: LiveList<MockTemplate>;
  /** How many requests each sequence has answered, for each entry: through a YAML alias, entries can share a case. */
  readonly turns: Map<object, Map<object, number>>;
  /** The bodies that `updateResources` has set, by URI, with their templates filled. */
  readonly updated: Map<string, ResourceBody>;
}
