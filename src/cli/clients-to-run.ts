import { type ClientUnderTest, chooseClients } from "../probe/harness/client-under-test.ts";
import type { LaunchFlags } from "./options/launch.ts";
import { variablesIn } from "./options/parsers.ts";
import { perClient } from "./options/per-client.ts";

/** The clients that the flags name, each with the model that `--model` gives it. The caller runs the `others` itself. */
export function clientsToRun(flags: LaunchFlags, others: readonly string[] = []): Promise<ClientUnderTest[]> {
  const { client: clients = [], command: commands = [], bin, model, arg: args = [], env = [] } = flags;
  const models = (names: readonly string[]) => perClient("--model", model, [...others, ...names]);
  return chooseClients({ clients, bin, commands, models, args, env: variablesIn(env), others });
}
