import { type ClientUnderTest, chooseClients } from "../probe/harness/client-under-test.ts";
import { UserError } from "../system/user-error.ts";
import { series } from "../system/words.ts";
import type { LaunchFlags } from "./options/launch.ts";
import { variablesIn } from "./options/parsers.ts";

/** The clients that the flags name, each with the model that `--model` gives it. */
export async function clientsToRun(flags: LaunchFlags): Promise<ClientUnderTest[]> {
  const { client: clients = [], command: commands = [], bin, model: models = [], arg: args = [], env = [] } = flags;
  const choose = (model?: string): Promise<ClientUnderTest[]> =>
    chooseClients({ clients, bin, commands, model, args, env: variablesIn(env) });
  const chosen = await choose(models.findLast((model) => !model.includes("=")));
  for (const given of models.filter((model) => model.includes("="))) {
    const [name = "", ...model] = given.split("=");
    const at = chosen.findIndex((client) => client.name.toLowerCase() === name.toLowerCase());
    const client = (await choose(model.join("=") || undefined))[at];
    if (!client) {
      const names = chosen.map((each) => each.name);
      throw new UserError(`--model ${given} names no --client. Use ${series(names, "or")} before the =.`);
    }
    chosen[at] = client;
  }
  return chosen;
}
