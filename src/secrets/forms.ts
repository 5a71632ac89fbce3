import { SHORTEST } from "./known-texts.ts";

/** The ways in which a server may repeat a secret: escaped, in an address, in part, or in base64. */
export function formsOf(secret: string): string[] {
  const forms = new Set<string>();
  for (const part of partsOf(secret)) {
    if (part.length < SHORTEST) continue;
    forms.add(part);
    if (part.length >= 12) for (const form of inBase64(part)) forms.add(form);
    if (/^[\w.-]*$/.test(part)) continue;
    const json = JSON.stringify(part).slice(1, -1);
    const inUrl = encodeURIComponent(Buffer.from(part).toString());
    const escaping = (pattern: RegExp): string =>
      json.replace(pattern, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
    const escaped = [json, JSON.stringify(json).slice(1, -1), json.replaceAll("/", "\\/")];
    // As Python and Go write JSON.
    escaped.push(escaping(/[^ -~]/g), escaping(/[<>&]/g));
    for (const form of [...escaped, inUrl, inUrl.replaceAll("%20", "+")]) forms.add(form);
  }
  return [...forms];
}

/** A token without its scheme, the password in a Basic login, one that an address had escaped, each line of a key. */
function partsOf(secret: string): string[] {
  const trimmed = secret.trim();
  const [, scheme, token] = /^(bearer|basic|token)\s+(\S+)$/i.exec(trimmed) ?? [];
  const value = token ?? trimmed;
  const parts = [trimmed, value];
  if (scheme?.toLowerCase() === "basic") {
    const login = Buffer.from(value, "base64").toString();
    if (/^[ -9;-~]*:[ -~]{8,}$/.test(login)) parts.push(login.slice(login.indexOf(":") + 1));
  }
  if (/%[\da-f]{2}/i.test(value)) {
    parts.push(new URLSearchParams(`p=${value.replace(/[+&]/g, encodeURIComponent)}`).get("p") ?? "");
  }
  const lines = value.split(/\s*(?:[\r\n]|\\[rn])\s*/);
  if (lines.length > 1) parts.push(...lines.filter((line) => /^[\w+/=-]{8,}$/.test(line) && !line.startsWith("--")));
  return parts;
}

/** The characters that the secret alone decides, at each of the three offsets that it can have in encoded data. */
function inBase64(secret: string): string[] {
  return [0, 1, 2].map((offset) => {
    const bytes = Buffer.from("\0".repeat(offset) + secret);
    return bytes.toString("base64").slice(Math.ceil((offset * 4) / 3), Math.floor((bytes.length * 4) / 3));
  });
}
