/** Ways to give a secret, and look-alikes. Each secret holds `S3kr1t`, and each look-alike `Plain`, or is its own mark. */

const s = (name) => `S3kr1t${name}`;
const json = JSON.stringify;
const pem = (name) =>
  `-----BEGIN PRIVATE KEY-----\n${s(`${name}One`).padEnd(64, "Ab0")}\n${s(`${name}Two`).padEnd(40, "c9")}\n-----END PRIVATE KEY-----\n`;
/** Put together here, so that no scanner takes this file for a leak. */
const shaped = (prefix, name, length = 36) => prefix + s(name).padEnd(length, "7aQ");

export const VARIABLES = { ANYTHING: s("Variable"), FOR_A_FLAG: s("FlagVariable"), DATA_HOME: "/srv/PlainFolder" };

export const ENV = {
  API_KEY: s("ApiKey"),
  STRIPE_KEY: s("AnyKey"),
  PGPASSWORD: s("Pg"),
  GITHUB_PERSONAL_ACCESS_TOKEN: s("Token"),
  ACME: s("Unnamed"),
  FILLED: "${ANYTHING}",
  DATABASE_URL: `postgres://PlainUser:${s("DbUrl")}@PlainHost.example/PlainDb`,
  REDIS_URL: `redis://:${s("NoUser")}@127.0.0.1:6379`,
  MONGO_URI: `mongodb+srv://app:${s("Escaped")}%40x@cluster.example/db`,
  MYSQL_DSN: `app:${s("GoDsn")}@tcp(127.0.0.1:3306)/db`,
  STORAGE: `AccountName=PlainAccount;AccountKey=${s("Azure")}==;EndpointSuffix=example`,
  OPENAPI_MCP_HEADERS: json({ Authorization: `Bearer ${s("JsonEnv")}`, Version: "2022-06-28" }),
  SERVICE_ACCOUNT: json({ client_email: "PlainRobot@example.com", private_key: pem("JsonPem") }),
  SIGNER: pem("Pem"),
  HTTPS_PROXY: `http://me:${s("Proxy")}@127.0.0.1:9`,
  PGUSER: "postgres",
  POSTGRES_PASSWORD: "postgres",
  JIRA_USERNAME: "PlainName",
  JIRA_PROJECT_KEY: "PLATFORM",
  AWS_REGION: "eu-west-2",
  GOOGLE_APPLICATION_CREDENTIALS: "/etc/PlainCredentials.json",
  WORK_DIR: "${DATA_HOME}",
  BASE_URL: "https://PlainApi.example/v2",
};

export const ARGS = [
  ...["--api-key", s("Flag")],
  ...["--key", s("KeyFlag")],
  `--password=a,b;${s("Joined")}`,
  "--vendor=${FOR_A_FLAG}",
  ...["-e", `SENTRY_KEY=${s("Docker")}`],
  ...["--header", `Authorization: Bearer ${s("Header")}`],
  ...["--header", `X-Api-Key:${s("OwnHeader")}`],
  ...["--config", json({ nested: { apiKey: s("JsonArg") }, label: "PlainLabel" })],
  `Server=x;User Id=PlainLogin;Password=${s("Ado")};`,
  `host=x password=${s("Libpq")} dbname=y`,
  `https://example.invalid/mcp?profile=PlainProfile&apiKey=${s("Query")}`,
  `https://example.invalid/s/${shaped("", "Path", 32)}/mcp`,
  `https://${shaped("", "AsUser", 32)}@example.invalid/repo.git`,
  shaped("", "Positional", 32),
  ...["--sort-key", "PlainColumn"],
];

export const HEADERS = {
  Authorization: `Basic ${btoa(`me:${s("Basic")}`)}`,
  Cookie: `theme=dark; session=${s("Cookie")}`,
  "X-Tenant-Code": s("AnyHeader"),
};

export const CALL = {
  password: s("Argument"),
  stripe_key: s("CallKey"),
  deep: [{ clientSecret: s("Deep") }],
  credentials: { user: "PlainPerson", pass: s("Inside") },
  variables: [{ name: "NPM_TOKEN", value: s("Pair") }],
  body: json({ access_token: s("Quoted") }),
  url: `postgres://u:${s("CallUrl")}@127.0.0.1/db`,
  signed: `https://example.invalid/f?X-Amz-Signature=${s("Signed")}`,
  command: `curl -H 'Authorization: Bearer ${s("Curl")}' -u me:${s("CurlUser")} x`,
  argv: ["login", "--token", s("Argv")],
  sql: `CREATE USER app PASSWORD '${s("Sql")}'`,
  file: `PORT=80\nSLACK_BOT_TOKEN=${s("Dotenv")}\n`,
  yaml: `db:\n  password: ${s("Yaml")}\n`,
  key_file: pem("CallPem"),
  note: `Use ${shaped("ghp_", "GitHub")} or ${shaped("sk-ant-api03-", "Anthropic")}.`,
  said: `${shaped("xoxb-1234-", "Slack")} ${shaped("sk_live_", "Stripe")} ${shaped("AIza", "Google", 35)}`,
  jwt_like: `eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.${shaped("", "Jwt")}`,
  token: "USDC",
  issue_key: "PROJ-1234",
  key: "user:42:PlainCache",
  page_token: "PlainPage0123456789",
  max_tokens: 40961,
  public_key: "PlainPublic0123456789",
  commit: "3f786850e387550fdab836ed7e6dc881de23001b",
  id: "123e4567-e89b-12d3-a456-426614174000",
  code: "const token = getToken(PlainCode); let password: PlainType;",
  prose: "Invalid token: expired. Bearer authentication needs a task-force-of-twenty-people.",
  link: "http://localhost:8080/@PlainHandle",
};

/** What the server says of its own accord. */
export const RESULT = `{"refresh_token": "${s("Result")}"} ${shaped("glpat-", "Unasked")}`;

/** Each is repeated by the server, and must come out as it went in. */
export const LOOK_ALIKES = [
  ...new Set(json([ENV, ARGS, CALL, VARIABLES]).match(/Plain\w+/g)),
  ...["postgres", "PLATFORM", "eu-west-2", "USDC", "PROJ-1234", "40961", CALL.commit, CALL.id, CALL.prose],
];

/** The names of the secrets that a text holds. */
export function secretsIn(text) {
  const basic = text.includes(HEADERS.Authorization.slice(6, -4)) ? ["Basic, in base64"] : [];
  return [...new Set(text.match(/(?<=S3kr1t)[A-Za-z]{0,14}/g)), ...basic];
}
