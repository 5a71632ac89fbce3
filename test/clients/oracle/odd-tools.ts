import {
  DEFINITIONS,
  DESCRIPTIONS,
  EXTRAS,
  HAZARDS,
  NAMES,
  ODD_PARAMETER_NAMES,
  PARAMETER_NAMES,
  PARAMETERS,
  ROOTS,
} from "./odd-parts.ts";

const PER_SERVER = 62;

/** `{key: {pages}}` with `total` tools in all. The same seed gives the same servers. */
export function oddServers(seed = 1, total = 300, hazards = Object.keys(HAZARDS)) {
  const random = seeded(seed);
  let made = 0;
  const plain = (fields = {}) => {
    const name = `t${String(++made).padStart(3, "0")}`;
    return { name, description: `Does job ${name}.`, inputSchema: { type: "object", properties: {} }, ...fields };
  };
  const servers = {};
  for (const key of hazards) servers[key] = { pages: [{ tools: [plain(), plain(HAZARDS[key])] }] };
  servers.paged = { pages: [{ tools: [plain()], nextCursor: "2" }, { tools: [plain()] }] };
  servers.twins = { pages: [{ tools: ["get.item", "get_item", "get-item"].map((name) => plain({ name })) }] };
  servers.told = {
    instructions: "Call these tools in order.",
    pages: [{ tools: [plain(), plain({ description: undefined })] }],
  };

  const decks = Object.fromEntries(
    Object.entries({ NAMES, DESCRIPTIONS, EXTRAS, ROOTS, ODD_PARAMETER_NAMES, PARAMETERS }).map(([name, parts]) => [
      name,
      deck(Object.values(parts), random),
    ]),
  );
  for (let number = 1; made < total; number++) {
    const tools = Array.from({ length: Math.min(PER_SERVER, total - made) }, () => oddTool(plain(), decks, random));
    servers[`odd${number}`] = { pages: [{ tools }] };
  }
  return JSON.parse(JSON.stringify(servers));
}

/** Most tools get only one or two oddities, so that one does not mask another. */
function oddTool({ name, description }, decks, random) {
  const properties = {};
  const parameterName = deck(PARAMETER_NAMES, random);
  for (let left = random() < 0.7 ? 1 : 3; left > 0; left--) {
    const key = random() < 0.06 ? decks.ODD_PARAMETER_NAMES() : parameterName();
    properties[key] = { ...decks.PARAMETERS(), ...(random() < 0.6 && { description: `The ${key} for ${name}` }) };
  }
  const required = Object.keys(properties).filter(() => random() < 0.4);
  const inputSchema = {
    type: "object",
    properties,
    ...(required.length > 0 && { required }),
    ...(random() < 0.18 && decks.ROOTS()),
  };
  for (const [, home, target] of JSON.stringify(properties).matchAll(/"#\/(\$defs|definitions)\/(\w+)"/g)) {
    inputSchema[home] = { ...inputSchema[home], [target]: DEFINITIONS[target] };
  }
  return {
    name: random() < 0.15 ? decks.NAMES()(name) : name,
    description: random() < 0.15 ? `${description} ${decks.DESCRIPTIONS()}` : description,
    inputSchema,
    ...(random() < 0.2 && decks.EXTRAS()),
  };
}

/** Deals every item once, in a random order, before any comes again. */
function deck(items, random) {
  let left = [];
  return () => {
    if (left.length === 0) left = [...items];
    return left.splice(Math.floor(random() * left.length), 1)[0];
  };
}

function seeded(seed) {
  let draws = 0;
  return () => new Bun.CryptoHasher("sha256").update(`${seed} ${draws++}`).digest().readUInt32BE() / 2 ** 32;
}
