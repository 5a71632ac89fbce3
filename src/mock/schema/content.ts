import { isUtf8 } from "node:buffer";
import type { ContentBlock } from "@modelcontextprotocol/server";
import * as z from "zod";
import { decodeText } from "../../system/fs/read-file.ts";
import { isObject } from "../../system/json.ts";
import { reasonOf } from "../../system/user-error.ts";
import type { Attachment } from "../loading/attachments.ts";
import {
  anyObject,
  atLeastOne,
  atMostOne,
  type ConfigScope,
  keysCheck,
  once,
  optionals,
  orText,
  prepared,
  text,
  withText,
} from "./fields.ts";

/** Functions that build the schemas of content blocks and resource bodies. A `file` is replaced by its text or base64. */
export function contentSchemas(scope: ConfigScope) {
  const file = () =>
    z
      .string()
      .describe("A file in or below the config's folder. Its type comes from its extension, unless mimeType gives one.")
      .transform((path, context): Attachment => {
        try {
          return scope.readAttachment(path);
        } catch (error) {
          context.addIssue(`names ${JSON.stringify(path)}, which cannot be read: ${reasonOf(error)}.`);
          return z.NEVER;
        }
      });
  const base64 = () =>
    z
      .string()
      .overwrite((text) => (text.includes("{") ? text : text.replace(/\s+/g, "")))
      .refine(isBase64OrTemplate, "must be base64, with no data: prefix. To send a file, use the key file.");
  const body = { text, blob: base64, file, mimeType: text };
  const common = { annotations: () => prepared(anyObject()), _meta: anyObject };

  const contents = once(() =>
    prepared(
      z
        .strictObject({ uri: z.string().min(1), ...optionals({ ...body, _meta: anyObject }) })
        .check(atLeastOne("text", "blob", "file"), atMostOne("text", "blob", "file")),
    ).transform(({ uri, _meta, ...rest }) => ({ uri, ...textOrBlob(rest), ...(_meta && { _meta }) })),
  );

  const link = {
    name: text,
    title: text,
    description: text,
    mimeType: text,
    size: () => z.number(),
    icons: () => z.array(z.looseObject({ src: z.string() })),
  };
  const written = () =>
    z.discriminatedUnion("type", [
      z
        .strictObject({ type: z.literal("text"), ...optionals({ text, file, ...common }) })
        .check(atLeastOne("text", "file"), atMostOne("text", "file")),
      z
        .strictObject({
          type: z.enum(["image", "audio"]),
          ...optionals({ data: base64, file, mimeType: text, ...common }),
        })
        .check(atLeastOne("data", "file"), atMostOne("data", "file"), keysCheck(needsMimeType)),
      z.strictObject({ type: z.literal("resource"), resource: contents(), ...optionals(common) }),
      z.strictObject({
        type: z.enum(["resource_link", "link"]),
        uri: z.string().min(1),
        ...optionals({ ...link, ...common }),
      }),
    ]);

  const block = once(() =>
    withText(written(), (text) => ({ type: "text", text })).transform((given): ContentBlock => {
      if (given.type === "resource") return given;
      if ("uri" in given) return { ...given, type: "resource_link", name: given.name ?? given.uri };
      if (given.type === "text") {
        const { file, ...rest } = given;
        return { ...rest, text: file ? decodeText(file.bytes) : (rest.text ?? "") };
      }
      const { file, ...rest } = given;
      const data = file?.bytes.toString("base64") ?? rest.data ?? "";
      return { ...rest, data, mimeType: rest.mimeType ?? file?.mimeType ?? "" };
    }),
  );

  const message = once(() => {
    const role = z.enum(["user", "assistant"]).default("user");
    return orText("content", z.strictObject({ role, content: block() }), { text: "content" });
  });

  return { body, contents, block, message };
}

interface Body {
  text?: string;
  blob?: string;
  file?: Attachment;
  mimeType?: string;
}

/** A resource's text or blob. A file is text if its type says so or, with no type, if it reads as UTF-8. */
export function textOrBlob({
  text,
  blob,
  file,
  ...given
}: Body): { mimeType?: string } & ({ text: string } | { blob: string }) {
  const mimeType = given.mimeType ?? file?.mimeType;
  const type = mimeType === undefined ? {} : { mimeType };
  if (!file) return blob === undefined ? { ...type, text: text ?? "" } : { ...type, blob };
  const isText = mimeType
    ? /^text\/|[/+](json|xml|yaml|javascript)\b/.test(mimeType)
    : isUtf8(file.bytes) && !file.bytes.includes(0);
  return isText ? { ...type, text: decodeText(file.bytes) } : { ...type, blob: file.bytes.toString("base64") };
}

function needsMimeType(has: (key: string) => boolean, { file }: { file?: unknown }): string | undefined {
  const isUnknown = has("data") || (isObject(file) && "bytes" in file && !file.mimeType);
  return isUnknown && !has("mimeType") ? "needs a mimeType, such as image/png or audio/wav." : undefined;
}

function isBase64OrTemplate(text: string): boolean {
  try {
    return text.includes("{") || typeof atob(text) === "string";
  } catch {
    return false;
  }
}
