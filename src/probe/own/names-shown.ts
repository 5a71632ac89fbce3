/** A client may rename a tool beyond recognition, so a run with each description marked tells which tool is which. */
import { fullName, named } from "../../model/calls.ts";
import type { ModelTool } from "../../model/types.ts";
import { isObject } from "../../system/json.ts";
import { type EraListed, type ListedServer, type ListedTool, listedTools } from "../../toolset/listed-server.ts";
import { token } from "../harness/canary.ts";
import type { Player } from "../harness/player.ts";
import type { Runner } from "./run-servers.ts";
import { metModern, runServers, wordsOf } from "./run-servers.ts";

/** The tools of the era that the client met, each with its label among the model's tools, if it has one. */
export type NamesShown = Map<ListedTool, string | undefined>;

interface Marks {
  byMark: Map<string | undefined, string>;
  /** The tools with no mark, among them the client's own. */
  bare: { label: string; tool: ModelTool }[];
}

/** Labels are full names. A repeated name gets its count as well, since a client may send it twice. */
export function byLabel(tools: readonly ModelTool[]): Map<string, ModelTool> {
  const seen = new Map<string, number>();
  return new Map(
    tools.map((tool) => {
      const name = fullName(tool);
      seen.set(name, (seen.get(name) ?? 0) + 1);
      return [`${seen.get(name)} ${name}`, tool];
    }),
  );
}

export async function learnNames(
  probe: Runner,
  label: string,
  servers: readonly ListedServer[],
): Promise<Map<ListedServer, NamesShown>> {
  const mark = token();
  const marked = servers.map((server, at) => ({
    ...server,
    handshake: server.handshake && withMarks(server.handshake, `${mark}s${at}`),
    modern: server.modern && withMarks(server.modern, `${mark}s${at}`),
  }));
  const pattern = new RegExp(`${mark}s(\\d+t\\d+)t`);
  async function play(model: Player): Promise<Marks> {
    const labelled = [...byLabel(await model.everyTool(() => wordsOf(marked)))];
    const marks = labelled.map(([label, tool]) => ({ label, tool, mark: pattern.exec(tool.description)?.[1] }));
    return { byMark: new Map(marks.map(({ mark, label }) => [mark, label])), bare: marks.filter(({ mark }) => !mark) };
  }
  function isMissing({ byMark }: Marks, key: string): boolean {
    const index = servers.findIndex((server) => server.key === key);
    return ![...byMark.keys()].some((mark) => mark?.startsWith(`${index}t`));
  }
  const parts = await runServers(probe, label, marked, { play, isMissing });

  return new Map(
    servers.map((server, index) => {
      const part = parts.get(server.key);
      const seen = part && "value" in part ? part : undefined;
      const labelOf = ({ name, definition }: ListedTool, at: number): string | undefined =>
        canMark(definition.description)
          ? seen?.value.byMark.get(`${index}t${at}`)
          : (
              named(seen?.value.bare ?? [], ({ tool }) => fullName(tool), `${server.key}__${name}`) ??
              named(seen?.value.bare ?? [], ({ tool }) => fullName(tool), `${server.key}_${name}`) ??
              seen?.value.bare.find(({ tool }) => fullName(tool) === name)
            )?.label;
      const tools = listedTools(server, metModern(seen?.events ?? []));
      return [server, new Map(tools.map((tool, at) => [tool, labelOf(tool, at)]))];
    }),
  );
}

/** A description of another type is a flaw, which a mark would mend. */
function canMark(description: unknown): description is string | undefined {
  return description === undefined || typeof description === "string";
}

function withMarks(era: EraListed, mark: string): EraListed {
  let count = 0;
  const markTool = (tool: unknown): unknown => {
    const at = count++;
    if (!isObject(tool) || !canMark(tool.description)) return tool;
    return { ...tool, description: `${mark}t${at}t ${tool.description ?? ""}` };
  };
  const pages = era.pages.map((page) =>
    Array.isArray(page.tools) ? { ...page, tools: page.tools.map(markTool) } : page,
  );
  return { ...era, pages };
}
