import type { Source } from "../toolset/types.ts";
import { complete } from "./answering/completion.ts";
import { liveListMaker } from "./answering/live-list.ts";
import { mockPrompts } from "./answering/prompts.ts";
import { mockResources } from "./answering/resources.ts";
import type { MockState } from "./answering/state.ts";
import { callTool } from "./answering/tools.ts";
import { expand } from "./as-listed.ts";
import type { MockConfig, Script, Turns } from "./config.ts";
import { idleFaults } from "./idle-faults.ts";
import type { Effects } from "./schema/response.ts";

/** Serves a config. Each client gets its own sequences and its own changes to the lists. */
export function mockSource(config: MockConfig): Source {
  const tools = liveListMaker(config.tools);
  const prompts = liveListMaker(config.prompts);
  const resources = liveListMaker(config.resources);
  const templates = liveListMaker(config.templates);
  const hasResources = config.resources.length + config.templates.length > 0;
  const hasPrompts = config.prompts.length > 0;
  const ticking = config.resources.filter(({ updateEveryMs }) => updateEveryMs !== undefined);
  const replays = config.asListed?.serve ? expand(config) : undefined;

  return {
    name: config.name,
    version: config.version,
    instructions: config.instructions,
    faults: config.faults,
    idleFaults: (served) => idleFaults(config, served),
    replays,
    streams: [config.tools, config.prompts, config.resources, config.templates].some((entries) =>
      entries.some(({ script }) => needsStream(script)),
    ),
    size: () => tools().list().length,
    open(connection) {
      const state: MockState = {
        config,
        connection,
        tools: tools(),
        prompts: prompts(),
        resources: resources(),
        templates: templates(),
        turns: new Map(),
        updated: new Map(),
      };
      const timers = ticking.map(({ key, updateEveryMs }) =>
        setInterval(
          () => state.resources.find(key) && connection.notify({ resourceUpdated: key }),
          updateEveryMs,
        ).unref(),
      );
      return {
        list: () => state.tools.list(),
        call: (name, args, context) => callTool(state, name, args, context),
        ...(replays && !hasResources && !hasPrompts && { answersEmptyLists: true }),
        ...(hasResources && { resources: mockResources(state) }),
        ...(hasPrompts && { prompts: mockPrompts(state) }),
        ...((hasResources || hasPrompts) && { complete: async (params) => complete(state, params) }),
        close: () => timers.forEach(clearInterval),
      };
    },
  };
}

function needsStream(script: Script<Effects>): boolean {
  const talks = (response?: Effects): boolean => Boolean(response?.ask ?? response?.progress ?? response?.logs);
  const anyTalks = ({ response, responses }: Turns<Effects>): boolean =>
    talks(response) || Boolean(responses?.some(talks));
  return script.ask !== undefined || anyTalks(script) || Boolean(script.cases?.some(anyTalks));
}
