import { sleep } from "../../system/time.ts";
import type { Service } from "../service.ts";
import { DEFAULT_MS } from "./inject.ts";

/** Waits out the `slow_start` faults, before the server reads or listens. */
export async function slowStart({ source, log }: Service): Promise<void> {
  for (const fault of source.faults ?? []) {
    if (fault.do !== "slow_start") continue;
    const ms = fault.ms ?? DEFAULT_MS;
    log.emit("fault", { do: fault.do, reason: `nothing is read for ${ms} ms` });
    await sleep(ms);
  }
}
