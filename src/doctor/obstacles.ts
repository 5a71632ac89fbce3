import type { ConfigText } from "../client-config/config-text.ts";
import { hideSecrets } from "../secrets/command.ts";
import { readKeepingSecrets } from "./examine-server.ts";
import { checkStrayBytes } from "./file-checks.ts";
import { checkOtherFiles } from "./other-files.ts";
import { readAsClient } from "./read-as-client.ts";
import { checkFilters } from "./tool-checks.ts";

/** What still stands between these entries of a config and their tools reaching the client's model. */
export async function obstaclesTo(names: readonly string[], config: ConfigText): Promise<string[]> {
  const { title } = config.target.client;
  const reading = await readAsClient(config);
  const inEntries = reading.entries.flatMap((listed) => {
    const { name } = listed;
    const read = readKeepingSecrets(listed, reading);
    if (!names.includes(name))
      return read.flaws.filter(({ stopsAll }) => stopsAll).map(({ message }) => `${name}: ${message}`);
    return [
      ...[...read.flaws, ...checkFilters({ name, read })].map(({ message }) => `${name}: ${message}`),
      ...(read.isOff && read.flaws.length === 0 ? [`${name} is switched off in its entry.`] : []),
      ...(reading.asksBefore?.(name) ? [`${title} will ask you to approve ${name} before it starts it.`] : []),
    ];
  });
  const strayBytes = checkStrayBytes(config).filter(({ severity }) => severity === "error");
  const flaws = [...strayBytes, ...reading.flaws, ...(await checkOtherFiles(config, reading))];
  const inFile = flaws.map(({ message }) => message);
  return [...inFile, ...(reading.distrust ? [reading.distrust] : []), ...inEntries].map((note) => hideSecrets(note));
}
