import * as z from "zod";
import { readDataFile } from "../data/data-file.ts";
import { checkData } from "../data/issues.ts";
import { plainCopy } from "../mock/loading/plain-copy.ts";
import { type ModelFinding, review } from "../model/review.ts";
import { playScript, scriptSchema } from "../model/script.ts";
import { startModel as serveModel } from "../model/server.ts";
import type { ModelRequest } from "../model/types.ts";
import { withBigInts } from "../system/json.ts";
import type { DeepReadonly } from "../system/readonly.ts";

/** The replies to give, one for each turn of a conversation. */
export type ModelScript = z.input<typeof scriptSchema>;

export interface ModelOptions {
  /** The port on 127.0.0.1. By default, any free one. */
  port?: number;
  /** Answers with the vendor's 400 when its API is sure to refuse the tools of a request. */
  strict?: boolean;
}

/** A request to any of the model APIs, reduced to one form, with its `body` as it was sent. */
export interface RecordedRequest extends ModelRequest {
  /** The vendor's rules that it breaks, when started with `strict`. */
  findings?: ModelFinding[];
}

export interface Model extends AsyncDisposable {
  /** `http://127.0.0.1:PORT`. OpenAI's clients want `/v1` after it. */
  readonly url: string;
  /** The requests so far, in order. One is here before its reply is sent. */
  requests(): RecordedRequest[];
  /** Drops every connection and frees the port. */
  close(): Promise<void>;
}

const WHAT = "the script";

const optionsSchema = z.strictObject({ port: z.int().min(0).max(65_535).optional(), strict: z.boolean().optional() });

/**
 * Starts a scripted model in this process, from a script or the path of one. It takes any key and prints nothing.
 * Throws `UserError` for a wrong script or option.
 *
 * @example
 * await using model = await startModel({ steps: [{ call: "greet", arguments: { name: "Ada" } }, { say: "{result}" }] });
 * await runMyAgent({ baseURL: `${model.url}/v1` });
 * expect(model.requests().at(-1)?.results[0]?.text).toBe("Hello, Ada");
 */
export async function startModel(
  script: DeepReadonly<ModelScript> | string = { steps: [] },
  options: ModelOptions = {},
): Promise<Model> {
  const { port, strict } = checkData(options, "startModel's second argument", optionsSchema);
  const { steps } =
    typeof script === "string"
      ? await readDataFile(script, WHAT, scriptSchema)
      : checkData(plainCopy(script, WHAT), WHAT, scriptSchema);
  const play = playScript(steps);
  const requests: RecordedRequest[] = [];
  const server = await serveModel((request, signal) => {
    const { findings, refusal } = strict ? review(request) : {};
    requests.push({ ...request, ...(findings && { findings }) });
    return refusal ? { error: refusal } : play(request, signal);
  }, port);

  let closing: Promise<void> | undefined;
  function close(): Promise<void> {
    closing ??= server.close();
    return closing;
  }
  return { url: server.url, requests: () => requests.map(withBigInts), close, [Symbol.asyncDispose]: close };
}
