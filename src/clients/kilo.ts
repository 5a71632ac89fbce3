import { described } from "./launch/description.ts";
import { denyingOwnTools, likeOpencode } from "./opencode.ts";
import type { Client } from "./types.ts";

export const kilo: Client = {
  name: "kilo",
  title: "Kilo Code",
  launch: {
    // A text editor has the same name.
    onlyIfNamed: true,
    withoutOwnTools: denyingOwnTools("kilo"),
    ...described({
      ...likeOpencode("kilo", { KILO_TELEMETRY_LEVEL: "off" }),
      command: ["kilo", "run", "--auto", "{prompt}"],
    }),
  },
};
