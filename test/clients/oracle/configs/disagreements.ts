import { expect, test } from "bun:test";
import { isDeepStrictEqual } from "node:util";
import { askClient, askDoctor } from "./stage.ts";
import { TOOLS } from "./witness.mjs";

/** Findings that say why the client does not try a server. The config is not wrong, so they are no errors. */
const HELD_BACK = ["switched_off", "untrusted_folder", "shadowed"];

export function holdAgainstClients(trials) {
  test.each(trials.map((trial) => [trial.client, trial.title, trial]))(
    "doctor agrees with %s: %s",
    async (_client, _title, trial) => {
      expect(disagreements(trial, await askClient(trial), await askDoctor(trial))).toEqual([]);
    },
    600_000,
  );
}

/** Where `doctor` and the real client differ on a trial, one line each. */
export function disagreements(trial, client, doctor) {
  return Object.entries(trial.entries).flatMap(([id, { _key = id, _warns = [], _warnsOnStart = [], _needsStart }]) => {
    const got = client.tools[id];
    const lines = ["read", "connected"].flatMap((mode) => {
      const { servers, findings: all } = doctor[mode];
      const { status } = servers.find(({ name }) => name === _key) ?? {};
      const findings = all.filter(({ server, code }) => (server ?? _key) === _key && code !== "name_collision");
      const codes = [...new Set(findings.map(({ code }) => code))].sort();
      const isError = status === "broken" || findings.some(({ severity }) => severity === "error");
      const filtered = findings.filter(({ code }) => code === "tools_filtered");
      const isHeldBack = status === "disabled" || codes.some((code) => HELD_BACK.includes(code));
      const missing = TOOLS.filter((tool) => !got.includes(tool));
      let agrees = isError;
      if (missing.length === 0)
        agrees =
          !isError &&
          status !== "disabled" &&
          isDeepStrictEqual(codes, [..._warns, ...(mode === "read" ? [] : _warnsOnStart)].sort());
      else if (filtered.length > 0) {
        agrees =
          !isError &&
          (mode === "read" ||
            isDeepStrictEqual(
              filtered.flatMap(({ tools }) => tools),
              missing,
            ));
      } else if (got.length > 0) agrees = false;
      else if (isHeldBack) agrees = !isError && !client.starts[id];
      else if (_needsStart && mode === "read") agrees = !isError;
      const said = findings.map(({ severity, code, message }) => `${severity} ${code}: ${message}`).join(" | ");
      return agrees
        ? []
        : `${id} (${mode}): the model gets ${got.length} tools; doctor says ${status}, ${said || "nothing"}`;
    });
    const [theirs, ours] = [client.starts[id], doctor.starts[id]];
    const isUnchecked = doctor.connected.servers.some(({ name, status }) => name === _key && status === "unchecked");
    if (got.length === 0 || isUnchecked || isDeepStrictEqual(theirs, ours)) return lines;
    return [
      ...lines,
      `${id}: the client starts it with ${JSON.stringify(theirs)}, doctor with ${JSON.stringify(ours)}`,
    ];
  });
}
