import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { fingerprintOf } from "../../src/mock/answering/fingerprint.ts";
import { secretsInConfig } from "../../src/secrets/in-config.ts";
import { MOST_LEARNED, newRedactor } from "../../src/secrets/redactor.ts";
import { addExchanges } from "../../src/upstream/recording.ts";
import { hideReply } from "../../src/upstream/scrub.ts";
import { FUZZ_TIMEOUT, fuzz } from "../support/fuzz.ts";

const { hide } = newRedactor();

function knowing(...secrets) {
  const redactor = newRedactor();
  secrets.forEach(redactor.keep);
  return redactor;
}

test.each([
  "postgres://me:«p@ss»@db/x?mail=a@b.example",
  "postgres://me:«a/b#c»@db/x",
  "postgres://postgres:«postgres»@db",
  "jdbc:sqlserver://db;user=sa;password=«two words»;encrypt=true",
  "export DB_PASSWORD='«swordfish»'",
  "PGPASSWORD=«postgres» psql",
  "run --password «swordfish» --verbose",
  "{'api_key': '«abc123»', 'user': 'me'}",
  '{\\"client_secret\\":\\"«abc123»\\"}',
  '[{"name": "API_KEY", "value": "«abc123»"}]',
  '+  "--token",\n+  "«abc123»",',
  "A=1\nDB_PASSWORD=«k7(Qx2;m,V<9»\nB=2",
  "MAIL_PASSWORD=«abcd efgh ijkl mnop»",
  "- name: DB_PASSWORD\n  value: «Vb6nM8kL0jHg»\n",
  "password: |\n  «Pod6eWGP4xkG»\n",
  'api_key: str = "«abc123»"',
  'os.environ["API_KEY"] = "«abc123»"',
  '<add key="ApiKey" value="«abc123»"/>',
  "define('DB_PASSWORD', '«Zk3pQ9vLm2Xw8Rt5»');",
  "machine h login me password «Zk3pQ9vLm2Xw8Rt5»",
  "client-key-data: «Zk3pQ9vLm2Xw8Rt5»",
  "mysql -uroot -p«hunter2» shop",
  "docker login -u me -p «hunter2»",
  "jdbc:oracle:thin:scott/«tiger»@db",
  "<password>«abc123»</password>",
  "Set-Cookie: «sid=abc123; Path=/»",
  "authorization: token «abc123def»",
  'const apiKey = "«abc123»";',
  "https://hooks.slack.com/services/T0000/B0000/«abcdefgh12345678abcdefgh»",
])("only the marked part of %j is hidden", (marked) => {
  expect(hide(marked.replace(/[«»]/g, ""))).toBe(marked.replace(/«.*»/, "[redacted]"));
});

test.each([
  "connect(password=password, token=self.token)",
  "api_key = os.environ['API_KEY']",
  "headers: { Authorization: `Bearer ${token}` }",
  "interface Login { password: string; accessToken?: AccessToken }",
  '{"password": "Enter your password", "title": "Password"}',
  "Pass --api-key <your key>, or set API_KEY=your-api-key-here.",
  "git@example.com:me/repo.git https://me@example.com/x ssh://git@example.com:22/x",
  '{"tough-cookie": "^6.0.0", "jsonwebtoken": "9.0.2", "password": "VARCHAR(255)"}',
  "[auth]: https://example.com/docs/auth2",
  "self.hide_cookie2 = hide_cookie2",
  "SELECT 1 FROM u WHERE password=:password",
  '["password", "email"] https://example.com/x?$skiptoken=abc123def456',
  "PWD=/home/me/work",
  '{"key": "PROJ-12", "token": "WETH", "secret": false}',
  "Basic authentication is off. The bearer of this letter has a primary key: id.",
])("%j stays as it is", (text) => {
  expect(hide(text)).toBe(text);
});

test("a known secret is hidden when escaped, encoded or cut short, and a short one only as a whole word", () => {
  const secret = 'p&ss/wörd "0123456789"';
  const { hideKnown } = knowing(secret, "lion");
  for (const form of [JSON.stringify(secret), encodeURIComponent(secret), `${secret.slice(0, 10)}…`]) {
    expect(hideKnown(form)).toMatch(/^"?\[redacted\]["…]?$/);
  }
  for (const lead of ["", "a", "ab"])
    expect(hideKnown(Buffer.from(lead + secret).toString("base64"))).toContain("[redacted]");
  expect(hideKnown("a lion, a million lions")).toBe("a [redacted], a million lions");
});

test("what calls teach is forgotten oldest first, and what was configured never", () => {
  const redactor = knowing("configured-0");
  for (let at = 0; at <= MOST_LEARNED; at++) {
    redactor.learn({ password: `learned-${at}-x` });
    if (at === 5) redactor.learn({ password: "learned-0-x" });
  }
  expect(redactor.hideKnown("configured-0 learned-0-x learned-1-x learned-2-x")).toBe(
    "[redacted] [redacted] learned-1-x [redacted]",
  );
});

test("a result keeps its types and its schemas' fields, and arguments do not", () => {
  const value = { credentials: { user: "ada", pass: "abc123" }, password: 123456, secret: true };
  expect(hide(value)).toEqual({ ...value, credentials: { user: "ada", pass: "[redacted]" } });
  expect(newRedactor().hideArguments(value)).toEqual({
    credentials: "[redacted]",
    password: "[redacted]",
    secret: true,
  });
});

test("versions, folders and ids in a config are no secrets", () => {
  const args = ["-p", "pkg@1.2.3", "/tmp/a1b2c3d4e5f6g7h8/x", "image@sha256:0a1b2c3d4e5f60718293a4b5c6d7e8f9"];
  const env = {
    MYSQL_USER: "shop_app",
    MYSQL_PASSWORD: "shop_app",
    TEAM_ID: "T01A2B3C4D5E6F7G8",
    LOG: "debug",
    ES: "app-logs",
    ONLY: "OPS,DEV",
    VAULT: "Work Notes",
  };
  expect(secretsInConfig({ command: "npx", args: [...args, "--project-id", crypto.randomUUID()], env })).toEqual([]);
});

test("a key in an address without a scheme, and a password after -p, are a config's secrets", () => {
  const config = [{ url: "127.0.0.1:8098/Zk3pQ9vLm2Xw8Rt5/mcp" }, { args: ["-p", "Summer2026!x"] }];
  expect(secretsInConfig(config)).toEqual(["Zk3pQ9vLm2Xw8Rt5", "Summer2026!x"]);
});

test("two calls whose short fingerprints agree stay two cases", () => {
  const seen = new Map();
  let pair: string[] | undefined;
  for (let at = 0; !pair; at++) {
    const whole = fingerprintOf({ password: `p${at}` });
    if (seen.has(whole.slice(0, 4))) pair = [seen.get(whole.slice(0, 4)), whole];
    seen.set(whole.slice(0, 4), whole);
  }
  const recording = { tools: [{ name: "t" }] };
  const exchanges = pair.map((fingerprint) => ({
    list: "tools",
    name: "t",
    args: { password: "[redacted]" },
    fingerprint,
    answers: [{ result: {} }],
  }));
  for (const _ of ["saved", "saved again"]) addExchanges(recording, exchanges, newRedactor());
  expect(recording.tools[0].cases.map(({ fingerprint }) => fingerprint)).toEqual([
    pair[0].slice(0, 4),
    pair[1].slice(0, 5),
  ]);
});

test(
  "a known secret never survives, whatever stands around it, and hiding twice changes nothing more",
  () => {
    const bits = fc.constantFrom(
      "password",
      "token",
      "=",
      ": ",
      '"',
      "\\",
      "://",
      "@",
      ";",
      "--",
      " ",
      "\n",
      "a1",
      "…",
    );
    const around = fc.array(bits, { maxLength: 12 }).map((parts) => parts.join(""));
    const secret = fc.string({ minLength: 6, maxLength: 600, size: "max" }).map((text) => `Z${text}9`);
    return fuzz(
      fc.property(around, secret, around, (before, value, after) => {
        const redactor = knowing(value);
        const hidden = redactor.hide(before + value + after);
        expect(hidden).not.toContain(value.slice(0, 8));
        expect(redactor.hideKnown(hidden)).toBe(hidden);
      }),
    );
  },
  FUZZ_TIMEOUT,
);

test("a recorded result loses the secrets that a name gives away in the server's own fields", () => {
  const resultWith = (secret, pin) => ({
    content: [{ type: "text", text: "Signed in", accessToken: secret }],
    password: secret,
    toolResult: { user: "ada", apiKey: secret, env: [{ name: "DB_PASSWORD", value: secret }], pin },
    isError: false,
  });
  expect(hideReply({ result: resultWith("tulip-42-orbit", 90817263) }, knowing("90817263"))).toEqual({
    result: resultWith("[redacted]", "[redacted]"),
  });
});
