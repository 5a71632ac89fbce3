import { sleep } from "../../system/time.ts";
import { clip } from "../../system/words.ts";
import type { CallContext } from "../../toolset/types.ts";
import { textOrBlob } from "../schema/content.ts";
import type { Effects } from "../schema/response.ts";
import type { MockState } from "./state.ts";
import type { Filler } from "./template.ts";

const LISTS = [
  ["tools", "addTools", "removeTools"],
  ["prompts", "addPrompts", "removePrompts"],
  ["resources", "addResources", "removeResources"],
] as const;

/** Sends a response's logs and progress, waits, then makes its changes. A cancelled request changes nothing. */
export async function runEffects(
  effects: Effects,
  fill: Filler,
  cause: string,
  state: MockState,
  context: CallContext,
): Promise<void> {
  const { logs, progress, delayMs, updateResources } = effects;
  if (logs || progress || delayMs) await reportAndWait(effects, fill, context);

  for (const [list, add, remove] of LISTS) {
    const [added, removed] = [effects[add], effects[remove]];
    if (!added && !removed) continue;
    state[list].change(added, removed);
    if (list === "resources") state.templates.change(added, removed);
    const changes = [added && `${add} [${added.join(", ")}]`, removed && `${remove} [${removed.join(", ")}]`];
    await state.connection.notify({ list, reason: clip(`${cause}: ${changes.filter(Boolean).join(", ")}`, 500) });
  }

  for (const { uri: written, json, file, ...rest } of updateResources ?? []) {
    const uri = fill.text(written);
    const body = fill.text(file ? textOrBlob({ ...rest, file }) : rest);
    if (json !== undefined) state.updated.set(uri, { ...body, json: fill.json(json) });
    else if (Object.keys(body).length > 0) state.updated.set(uri, body);
    await state.connection.notify({ resourceUpdated: uri });
  }
}

async function reportAndWait(
  { logs = [], progress = [], delayMs = 0 }: Effects,
  fill: Filler,
  context: CallContext,
): Promise<void> {
  const wait = async (ms = 0): Promise<void> => (ms > 0 ? sleep(ms, context.signal) : context.signal.throwIfAborted());
  for (const log of logs) {
    await wait(log.delayMs);
    await context.log(log.level, fill.json(log.data), log.logger);
  }
  if (Array.isArray(progress)) {
    for (const step of progress) {
      await wait(step.delayMs);
      await context.progress(step.progress, step.total, fill.text(step.message));
    }
    return wait(delayMs);
  }
  // Each step is timed from the start, so that late timers do not add up. The last notification comes one
  // step before the result, since SDK clients drop progress that arrives together with it.
  const start = performance.now();
  const until = (step: number): Promise<void> => wait(start + (delayMs * step) / (progress + 1) - performance.now());
  for (let step = 1; step <= progress; step++) {
    await until(step);
    await context.progress(step, progress);
  }
  await until(progress + 1);
}
