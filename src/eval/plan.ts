/** Which runs an evaluation consists of. */
import type { Recorded, RunId, Store } from "./recording/store.ts";
import type { EvalClient } from "./run/clients.ts";
import type { RunOptions } from "./run/run-task.ts";
import type { Served } from "./served.ts";
import type { Task } from "./tasks/load.ts";

export interface Plan extends Pick<RunOptions, "maxSteps" | "deadlineMs" | "isAllowed" | "withoutKey"> {
  tasks: readonly Task[];
  clients: readonly EvalClient[];
  modes: readonly Served[];
  runs: number;
  jobs: number;
  maxTokens: number;
  /** A digest of the flags that change how clients are started. */
  clientFlags: string;
  record?: Store;
  replay?: Store;
}

export interface Planned {
  id: RunId;
  task: Task;
  client: EvalClient;
  served: Served;
  madeWith: Recorded["made_with"];
}

/** Each task meets every client and mode before the next begins, so that an evaluation that stops early still compares. */
export function plannedRuns({ tasks, clients, modes, runs, clientFlags, maxSteps }: Plan): Planned[] {
  return Array.from({ length: runs }, (_, at) => at + 1).flatMap((run) =>
    tasks.flatMap((task) =>
      clients.flatMap((client) =>
        modes.map((served) => ({
          id: { task: task.name, client: client.name, mode: served.mode, run },
          task,
          client,
          served,
          madeWith: {
            prompt: task.prompt,
            model: client.model ?? null,
            client_version: client.version,
            client_flags: clientFlags,
            tools: served.digest,
            instructions: served.instructions ?? null,
            max_steps: maxSteps,
          },
        })),
      ),
    ),
  );
}

const DIFFERENCES: Record<keyof Planned["madeWith"], string> = {
  prompt: "another prompt",
  model: "another model",
  client_version: "another version of the client",
  client_flags: "another --arg, --env or --client-tool",
  tools: "another config or other settings",
  instructions: "other instructions from the server",
  max_steps: "another --max-steps",
};

/** How a recorded run was made differently, in these respects or in any. */
export function madeOtherwise(
  { madeWith }: Planned,
  { made_with }: Recorded,
  keys = Object.keys(DIFFERENCES) as (keyof Planned["madeWith"])[],
): string | undefined {
  const key = keys.find((each) => madeWith[each] !== made_with[each]);
  return key && DIFFERENCES[key];
}

/** The recorded run that makes this one needless. */
export function alreadyRecorded(planned: Planned, { record }: Plan): Recorded | undefined {
  const recorded = record?.find(planned.id);
  return recorded && madeOtherwise(planned, recorded) === undefined ? recorded : undefined;
}
