import { readFileSync } from "node:fs";

type Fetch = (url: URL, init: RequestInit) => Promise<Response>;

const PROXY_VARIABLES = ["https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"];

/** The variables that name a proxy, of those that are set. */
export function proxyVariables(): string[] {
  return PROXY_VARIABLES.filter((name) => process.env[name]);
}

let onNode: Promise<Fetch> | undefined;

/** `fetch`, through the proxy and with the certificate authorities that our environment names. */
export async function proxiedFetch(url: URL, init: RequestInit): Promise<Response> {
  // Bun reads the variables itself. Its own limit on silence would cut a call that waits for the user.
  if (process.versions.bun) return fetch(url, { ...init, timeout: false });
  if (proxyVariables().length === 0 && !process.env.SSL_CERT_FILE) return fetch(url, init);
  onNode ??= nodeFetch();
  return (await onNode)(url, init);
}

/** Node's own reads `NODE_EXTRA_CA_CERTS`, and none of the others. */
async function nodeFetch(): Promise<Fetch> {
  const [undici, { rootCertificates }] = await Promise.all([import("undici"), import("node:tls")]);
  const { env } = process;
  const proxyFor = (scheme: string): string | undefined => {
    const address = env[`${scheme}_proxy`] || env[`${scheme.toUpperCase()}_PROXY`] || env.all_proxy || env.ALL_PROXY;
    return address && (address.includes("://") ? address : `http://${address}`);
  };
  const files = [env.SSL_CERT_FILE, env.NODE_EXTRA_CA_CERTS].flatMap((file) => file || []);
  const tls = env.SSL_CERT_FILE
    ? { ca: [...rootCertificates, ...files.map((file) => readFileSync(file, "utf8"))] }
    : {};
  const dispatcher = new undici.EnvHttpProxyAgent({
    httpProxy: proxyFor("http"),
    httpsProxy: proxyFor("https"),
    proxyTunnel: false,
    connect: tls,
    requestTls: tls,
    headersTimeout: 0,
    bodyTimeout: 0,
  });
  // The package declares its own copies of the web's types.
  return (url, { headers, ...init }) =>
    (undici.fetch as unknown as (url: URL, init: object) => Promise<Response>)(url, {
      ...init,
      headers: [...new Headers(headers)],
      dispatcher,
    });
}
