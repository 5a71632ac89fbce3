import { firstMissingFolder, readConfigFile } from "../client-config/config-file.ts";
import type { ConfigTarget } from "../clients/known.ts";
import { type Change, changesAnything, withBackup, writeChange, writeWithReceipt } from "./change.ts";
import { planAdding, planRemoving, planUninstalled, type Wiring, writtenServers } from "./plan.ts";
import { dropReceipt, exclusively, type Receipt, readReceipt } from "./receipts.ts";
import { refuseDuringTrial } from "./temporary.ts";

/** What `install` would do. It writes nothing, and throws what `install` would. */
export function planInstall(target: ConfigTarget, wiring: Wiring): Change {
  return planAdding(readConfigFile(target), wiring, readReceipt("install", target.path));
}

export function planUninstall(target: ConfigTarget, names?: readonly string[]): Change {
  return planRemoving(readConfigFile(target), readReceipt("install", target.path), names);
}

/** Adds entries to a client's config until `uninstall`. */
export function install(target: ConfigTarget, wiring: Wiring): Promise<Change> {
  return commit(target, () => planInstall(target, wiring));
}

/** Takes our entries, or those named, out of a client's config. */
export function uninstall(target: ConfigTarget, names?: readonly string[]): Promise<Change> {
  return commit(target, () => planUninstall(target, names));
}

function commit(target: ConfigTarget, plan: () => Change): Promise<Change> {
  return exclusively(() => {
    refuseDuringTrial(target);
    const change = withBackup(plan());
    if (!changesAnything(change)) return change;
    const earlier = readReceipt("install", target.path);
    const receipt = receiptFor(change, earlier);
    if (writtenServers(change.next, receipt).length > 0) writeWithReceipt(change, "install", receipt, earlier);
    else {
      // The receipt goes only after our last entry has.
      writeChange(change, earlier);
      dropReceipt("install", target.path);
    }
    return change;
  });
}

function receiptFor({ file, next, backup }: Change, earlier: Receipt | undefined): Receipt {
  const { client, path } = next.target;
  const base = planUninstalled(file, earlier);
  return {
    version: 1,
    client: client.name,
    path,
    before: base.removesFile || !file.bytes ? null : base.next.text,
    after: next.text,
    madeFolder: file.bytes ? earlier?.madeFolder : firstMissingFolder(path),
    backup,
  };
}
