import { converse } from "../../src/model/conversation.ts";
import { makePlayer } from "../../src/probe/harness/player.ts";
import { BINARY } from "../support/binary.ts";
import { scriptedModel } from "../support/clients.ts";
import { signal } from "../support/platform.ts";
import { byScenario } from "./support.ts";

/** Starts `probe --guided`, and waits for its prompt. */
export async function startGuided(args, env) {
  const child = Bun.spawn([BINARY, "probe", "--guided", "--json", ...args], {
    env,
    cwd: env.HOME,
    stderr: "pipe",
    windowsHide: true,
  });
  const waiting = Promise.withResolvers();
  let stderr = "";
  (async () => {
    for await (const text of child.stderr.pipeThrough(new TextDecoderStream())) {
      stderr += text;
      if (stderr.includes("Waiting for")) waiting.resolve();
    }
    waiting.reject(new Error(stderr));
  })();
  await waiting.promise;
  return {
    prompt: /allow the tools:\n\n(.*)\n\nWaiting/s.exec(stderr)[1],
    interrupt: () => signal(child, "SIGINT"),
    async finished() {
      const [client] = JSON.parse(await child.stdout.text()).clients;
      return { ...client, results: byScenario(client), code: await child.exited };
    },
    [Symbol.dispose]: () => child.kill("SIGKILL"),
  };
}

/** A model that knows nothing but the prompt: it calls the tools named there, and sends back each token that it saw. */
export function obedientModel(prompt, { leaveOut = [] } = {}) {
  const { respond } = converse(async (conversation) => {
    const model = makePlayer(conversation);
    const steps = prompt.split("\n").filter((line) => /^\d+\./.test(line));
    const calls = steps.flatMap((line) =>
      [...new Set(line.match(/canary[\w.]*\w/g))].map((name) => [name, /\{.*\}/.exec(line)?.[0]]),
    );
    const [report] = calls.pop();
    const seen = [conversation.first.text];
    const attempt = async (name, json = "{}") => {
      const tool = await model.find(name);
      seen.push(tool?.description, (await model.call(tool, JSON.parse(json))).text);
      return tool;
    };
    const missed = [];
    for (const [name, json] of calls) if (!leaveOut.includes(name) && !(await attempt(name, json))) missed.push(name);
    for (const name of missed) await attempt(name);
    await attempt(
      report,
      JSON.stringify({
        tokens:
          seen
            .join(" ")
            .match(/tk[0-9a-f]{10}/g)
            ?.join(" ") ?? "",
      }),
    );
  });
  return scriptedModel(respond);
}
