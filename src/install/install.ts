import { firstMissingFolder, readConfigFile } from "../client-config/config-file.ts";
import type { ConfigTarget } from "../clients/known.ts";
import { clearAfterKill } from "../system/fs/write-file.ts";
import { type Change, changesAnything, permitted, withBackup, writeChange, writeWithReceipt } from "./change.ts";
import { planAdding, planRemoving, planUninstalled, type Wiring, writtenServers } from "./plan.ts";
import { dropReceipt, exclusively, type Receipt, readReceipt } from "./receipts.ts";
import { refuseDuringTrial } from "./temporary.ts";

/** What `install` would do. It writes nothing, and throws what `install` would. */
export function planInstall(target: ConfigTarget, wiring: Wiring): Change {
  return planAdding(readConfigFile(target), wiring, readReceipt("install", target.path));
}

export function planUninstall(target: ConfigTarget, names?: readonly string[], force = false): Change {
  return permitted(planRemoving(readConfigFile(target), readReceipt("install", target.path), names), force);
}

/** Adds entries to a client's config until `uninstall`. */
export function install(target: ConfigTarget, wiring: Wiring): Promise<Change> {
  return commit(target, () => planInstall(target, wiring));
}

/** Takes our entries, or those named, out of a client's config. */
export function uninstall(target: ConfigTarget, names?: readonly string[], force = false): Promise<Change> {
  return commit(target, () => planUninstall(target, names, force));
}

function commit(target: ConfigTarget, plan: () => Change): Promise<Change> {
  return exclusively(() => {
    clearAfterKill(target.path);
    refuseDuringTrial(target);
    const change = withBackup(plan());
    const earlier = readReceipt("install", target.path);
    if (!changesAnything(change)) {
      // A kill came between the receipt and the edit, or between the undo and the receipt's removal.
      if (earlier && earlier.before === (change.file.bytes ? change.next.text : null))
        dropReceipt("install", target.path);
      return change;
    }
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
