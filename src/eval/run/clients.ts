/** The clients that `eval` can run: those of `probe`, and `builtin`. */
import { join } from "node:path";
import type { Invocation, Task } from "../../clients/launch/task.ts";
import type { ClientUnderTest } from "../../probe/harness/client-under-test.ts";
import { SERVER_KEY } from "../../probe/harness/player.ts";
import { selfCommand, VERSION } from "../../system/self.ts";
import type { FenceOptions } from "../proxy/own-tools.ts";
import type { Served } from "../served.ts";
import type { AgentJob } from "./builtin-agent.ts";

export const BUILTIN = "builtin";

/** A client, set up to work with a real model. */
export interface EvalClient extends Pick<ClientUnderTest, "name" | "command" | "searchNeeds"> {
  version: string | null;
  /** Absent when the client chooses. */
  model?: string;
  ownTools: FenceOptions["ownTools"];
  invoke(task: Omit<Task, "model">, served: Served): Invocation;
}

export function builtinClient(model: string | undefined): EvalClient {
  const { command, args } = selfCommand();
  return {
    name: BUILTIN,
    command,
    version: VERSION,
    model,
    ownTools: "none",
    invoke({ home, modelUrl, prompt, servers }, { mode, searchTool }) {
      const server = servers[SERVER_KEY];
      if (!server || "url" in server) throw new Error("The built-in agent needs a server over stdio.");
      const job: AgentJob = {
        server: { command: server.command, args: [...server.args] },
        modelUrl,
        model: model ?? "unnamed",
        prompt,
        // In this mode nothing else would let an API's model call what it has found.
        promotesHitsOf: mode === "search" ? searchTool : undefined,
      };
      return {
        args: [...args, "eval", "--be-agent", join(home, "job.json")],
        env: {},
        files: { "job.json": JSON.stringify(job) },
      };
    },
  };
}

export async function forEval(client: ClientUnderTest, model: string | undefined): Promise<EvalClient> {
  const { name, command, searchNeeds, withoutOwnTools, hasNoModel } = client;
  return {
    name,
    command,
    searchNeeds,
    version: (await client.version()) ?? null,
    model,
    ownTools: hasNoModel ? "none" : withoutOwnTools ? "off" : "unknown",
    invoke(task) {
      // On a command line these would start a flag, or one of the client's own commands.
      const own = client.invoke({ ...task, prompt: task.prompt.replace(/^(?=[-/!])/, " ") });
      const { args = [], env, files } = withoutOwnTools?.([SERVER_KEY]) ?? {};
      return { ...own, args: [...own.args, ...args], env: { ...own.env, ...env }, files: { ...own.files, ...files } };
    },
  };
}
