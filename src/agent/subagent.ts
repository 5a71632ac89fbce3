import { existsSync, readFileSync, rmSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { hideKnownSecrets } from "../secrets/command.ts";
import { writeFileSafely } from "../system/fs/write-file.ts";
import type { JsonObject } from "../system/json.ts";
import { poll, within } from "../system/time.ts";
import { messageOf, UserError } from "../system/user-error.ts";
import { findClaude, Stop } from "./claude/cli.ts";
import { prepareTurn } from "./claude/turn.ts";
import type { AgentSettings } from "./settings.ts";
import { type Agent, type AgentStore, busyError, openAgentStore, POLL_MS } from "./state/agent-store.ts";
import type { AgentState, ChatResult } from "./state/state.ts";
import { emptyTranscript, writeTranscript } from "./state/transcript.ts";
import { makeWorkingDirectory } from "./state/working-directory.ts";
import { TIMEOUTS } from "./timeouts.ts";
import { installServers } from "./tools/install.ts";

/** A prompt that this server is running. */
export interface Run {
  readonly done: Promise<ChatResult>;
  /** Each is called with the run's progress messages. */
  readonly listeners: Set<(message: string) => void>;
  readonly stopping: AbortSignal;
  stop(reason: Stop): void;
}

/** The one subagent of a server, from `init_agent` to `stop_agent`. */
export interface Subagent {
  readonly store: AgentStore;
  init(request: { systemPrompt: string; workingDirectory?: string; agentId?: string }): Promise<JsonObject>;
  install(request: { names: readonly string[]; configs: JsonObject }): ReturnType<typeof installServers>;
  /** Settles once the prompt has been accepted. */
  start(prompt: string, timeoutMs: number): Promise<Run>;
  /** The answer to the latest prompt, or nothing if there is none within `ms`. */
  awaitAnswer(ms: number, signal: AbortSignal, listener: (message: string) => void): Promise<ChatResult | undefined>;
  stop(force: boolean): Promise<JsonObject>;
  /** Ends the run and removes its files. The agent is kept for the next server. */
  close(): Promise<void>;
}

const STOP_GRACE_MS = 3000;

export function openSubagent(
  settings: AgentSettings,
  onChange: (change: "created" | "changed" | "removed") => void,
): Subagent {
  const store = openAgentStore(settings);
  let running: Run | undefined;
  let closed = false;
  let last: Promise<unknown> = Promise.resolve();

  /** Calls that a client sends without waiting take effect in the order sent. */
  function inTurn<T>(step: () => Promise<T>): Promise<T> {
    const result = last.then(step);
    last = result.catch(() => {});
    return result;
  }

  async function refuseIfBusy(): Promise<void> {
    if (running?.stopping.aborted) await running.done;
    if (running) throw busyError();
    if (closed) throw new UserError("The server is shutting down.");
  }

  async function begin(
    { folder, state, unlock }: Agent & { unlock(): void },
    prompt: string,
    timeoutMs: number,
  ): Promise<Run> {
    const stopper = new AbortController();
    const listeners = new Set<(message: string) => void>();
    const onProgress = (message: string): void => {
      for (const listener of listeners) listener(message);
    };
    rmSync(folder.stopPath, { force: true });
    const turn = await prepareTurn(settings, folder, state, { prompt, timeoutMs, signal: stopper.signal, onProgress });
    const watch = setInterval(() => {
      if (existsSync(folder.stopPath)) stopper.abort(stopOrder(readFileSync(folder.stopPath, "utf8") === "force"));
    }, 250);
    const done = turn()
      .catch((error: unknown) => {
        const answer: ChatResult = { status: "failed", error: hideKnownSecrets(messageOf(error)) };
        try {
          folder.writeState({ ...state, lastAnswer: answer });
        } catch {
          // The answer already says what cannot be written.
        }
        return answer;
      })
      .finally(() => {
        clearInterval(watch);
        running = undefined;
        unlock();
        onChange("changed");
      });
    onChange("changed");
    return { done, listeners, stopping: stopper.signal, stop: (reason) => stopper.abort(reason) };
  }

  /** Ends the run, in this server process or in another. Says whether it had to be killed. */
  async function endRun(force: boolean): Promise<boolean> {
    running?.stop(stopOrder(force));
    if (running) return (await running.done).metadata?.killed === true;
    const { folder, state } = await store.need();
    if (state.status === "idle") return false;
    writeFileSafely(folder.stopPath, force ? "force" : "gently");
    return (await waitUntilIdle(TIMEOUTS.command))?.lastAnswer?.metadata?.killed === true;
  }

  /** The agent's state once it is idle, or nothing if it is still working after `ms`. */
  function waitUntilIdle(ms: number, signal?: AbortSignal): Promise<AgentState | undefined> {
    const idleState = () => store.need().then(({ state }) => (state.status === "idle" ? state : undefined));
    return poll(idleState, { everyMs: POLL_MS, forMs: ms, signal });
  }

  return {
    store,
    init: ({ systemPrompt, workingDirectory, agentId }) =>
      inTurn(async () => {
        await refuseIfBusy();
        const { folder, unlock } = await store.lockNewFolder();
        try {
          const now = new Date().toISOString();
          const state: AgentState = {
            version: 1,
            sessionId: crypto.randomUUID(),
            agentId,
            status: "idle",
            systemPrompt: hideKnownSecrets(systemPrompt),
            installedServers: [],
            createdAt: now,
            lastActiveAt: now,
            workingDirectory: makeWorkingDirectory(settings, folder, workingDirectory),
            transcriptPath: folder.transcriptPath,
            ownerPid: process.pid,
            hasConversation: false,
            totalCostUsd: 0,
          };
          folder.clear();
          rmSync(folder.markdownPath, { force: true });
          writeTranscript(folder.transcriptPath, emptyTranscript(state));
          folder.writeState(state);
          onChange("created");
          const { sessionId, status } = state;
          const stateUri = pathToFileURL(folder.statePath).href;
          return {
            sessionId,
            status,
            stateUri,
            workingDirectory: state.workingDirectory,
            warning: missingCliWarning(settings),
          };
        } finally {
          unlock();
        }
      }),
    install: (request) =>
      inTurn(async () => {
        await refuseIfBusy();
        const { folder, state, unlock } = await store.lock();
        return installServers(settings, folder, state, request).finally(() => {
          unlock();
          onChange("changed");
        });
      }),
    start: (prompt, timeoutMs) =>
      inTurn(async () => {
        await refuseIfBusy();
        const agent = await store.lock();
        running = await begin(agent, prompt, timeoutMs).catch((error: unknown) => {
          agent.unlock();
          throw error;
        });
        return running;
      }),
    async awaitAnswer(ms, signal, listener) {
      const run = await inTurn(async () => running);
      if (run) {
        run.listeners.add(listener);
        const cancelled = new Promise<undefined>((resolve) =>
          signal.addEventListener("abort", () => resolve(undefined)),
        );
        const answer = await within(ms, Promise.race([run.done, cancelled]));
        run.listeners.delete(listener);
        return answer;
      }
      const idle = await waitUntilIdle(ms, signal);
      if (idle && !idle.lastAnswer) throw new UserError("There is no answer to wait for. Give chat a prompt.");
      return idle?.lastAnswer;
    },
    stop: (force) =>
      inTurn(async () => {
        const forced = await endRun(force);
        const { folder, state, unlock } = await store.lock();
        try {
          folder.clear();
        } finally {
          unlock();
        }
        onChange("removed");
        return { status: forced ? "force_killed" : "stopped", finalState: state };
      }),
    close() {
      closed = true;
      return inTurn(async () => {
        running?.stop(new Stop("The run was stopped because its server ended. Send the prompt again."));
        await running?.done;
        const folder = store.own();
        const unlock = folder && existsSync(folder.runPath) ? folder.tryLock() : undefined;
        if (folder && unlock) rmSync(folder.runPath, { recursive: true, force: true });
        unlock?.();
      });
    },
  };
}

function stopOrder(force: boolean): Stop {
  return new Stop("The run was stopped by stop_agent.", force ? 0 : STOP_GRACE_MS);
}

function missingCliWarning(settings: AgentSettings): string | undefined {
  try {
    findClaude(settings);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}
