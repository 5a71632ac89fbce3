/** Reads the TypeScript in which Codex's code mode declares a tool. */

const TOKEN = /\/\/.*|"(?:[^"\\]|\\.)*"|-?\d[\d.e+-]*|[\p{L}\w$]+|\S/gu;

/** The prose before the declaration, and the type of `args` as a JSON Schema. */
export function readDeclaration(text) {
  const start = text.lastIndexOf("exec tool declaration:\n```ts\n");
  const tokens = text.slice(text.indexOf("(args: ", start) + "(args: ".length).match(TOKEN);
  const take = (token) => tokens[0] === token && tokens.shift();
  const need = (...wanted) => {
    for (const token of wanted)
      if (!take(token)) throw new Error(`Expected ${token} at ${tokens.slice(0, 9).join(" ")}`);
  };
  const joined = (sign, keyword, part) => () => {
    const parts = [part()];
    while (take(sign)) parts.push(part());
    return parts.length > 1 ? { [keyword]: parts } : parts[0];
  };
  const type = joined("|", "anyOf", joined("&", "allOf", single));
  const closed = (value, sign) => {
    need(sign);
    return value;
  };

  function single() {
    const token = tokens.shift();
    if (token === "(") return closed(type(), ")");
    if (token === "{") return members();
    if (token === "Array" && take("<")) return closed({ type: "array", items: type() }, ">");
    if (token === "[") {
      const prefixItems = [];
      for (; !take("]"); take(",")) prefixItems.push(type());
      return { type: "array", prefixItems };
    }
    if (token === "unknown" || token === "never") return token === "unknown" && {};
    return ["string", "number", "boolean", "null"].includes(token) ? { type: token } : { const: JSON.parse(token) };
  }

  function members() {
    const schema = { type: "object", properties: {}, required: [], additionalProperties: false };
    for (; !take("}"); take(";")) {
      const comments = [];
      while (tokens[0].startsWith("//")) comments.push(tokens.shift().slice(2));
      if (take("[")) {
        need("key", ":", "string", "]", ":");
        schema.additionalProperties = type();
        continue;
      }
      const name = tokens[0].startsWith('"') ? JSON.parse(tokens.shift()) : tokens.shift();
      if (!take("?")) schema.required.push(name);
      need(":");
      const value = type();
      schema.properties[name] = value && { ...value, description: comments.join("\n") };
    }
    return schema;
  }

  return { description: text.slice(0, start), schema: closed(type(), ")") };
}
