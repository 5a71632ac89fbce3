import { readFileSync } from "node:fs";
import { join } from "node:path";
import { MADE_UP_KEY } from "../../clients/launch/task.ts";
import { judged, type Scenario } from "../scenario.ts";

const wrapper = '/usr/bin/env > "$FOLDER/env"\nexec "$@"';

export const environment: Scenario = {
  name: "environment",
  question: "Is the model API's key kept out of the server's environment?",
  transport: "stdio",
  needsShell: true,
  needsNoCall: true,
  async run(probe) {
    const { value: lines } = await probe.run({ wrapper, settings: { tools: 1 } }, async (_, { folder, until }) => {
      const file = join(folder, "env");
      await until((events) => events.length > 0, 5000);
      return readFileSync(file, "utf8").split("\n");
    });
    const leaked = lines
      .filter((line) => line.includes(MADE_UP_KEY))
      .map((line) => line.split("=")[0])
      .sort();
    return judged(leaked.length === 0, "The key is withheld", `The server inherits ${leaked.join(", ")}`, { leaked });
  },
};
