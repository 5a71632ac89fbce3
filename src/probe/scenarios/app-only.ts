/** Whether a tool that MCP Apps reserves for a server's own interface is kept from the model. */

import { isObject } from "../../system/json.ts";
import { mockTool } from "../harness/canary.ts";
import { afterPlainCall, capabilitiesIn } from "../harness/wire.ts";
import { info, judged, type Scenario } from "../scenario.ts";

const EXTENSION = "io.modelcontextprotocol/ui";

const FOR_APP = mockTool("for_app", { _meta: { ui: { visibility: ["app"] } } });
const FOR_BOTH = mockTool("for_both", { _meta: { ui: { visibility: ["model", "app"] } } });

export const appOnlyTools: Scenario = {
  name: "app_only_tools",
  question: "Is a tool kept from the model when its `_meta.ui.visibility` names only the app?",
  isLater: true,
  run: (probe) =>
    afterPlainCall(
      probe,
      { tools: [FOR_APP, FOR_BOTH] },
      async (model) => ({
        hidden: (await model.find(FOR_APP.name)) === undefined,
        shared_shown: (await model.find(FOR_BOTH.name)) !== undefined,
      }),
      ({ value, events }) => {
        const { extensions } = capabilitiesIn(events);
        const measured = { ...value, declares_apps: isObject(extensions) && EXTENSION in extensions };
        if (!value.shared_shown)
          return { verdict: "fail", summary: "Hides a tool that is for the model too", measured };
        if (!value.hidden && !measured.declares_apps)
          return info("Shown to the model; the client does not declare MCP Apps", measured);
        return judged(value.hidden, "Kept from the model", "Declares MCP Apps, but shows it to the model", measured);
      },
    ),
};
