export const REDIRECT = "http://127.0.0.1:1/callback";
export const PRESET = { client_id: "test-client", client_secret: "test-secret" };
export const bearer = (token) => ({ headers: { authorization: `Bearer ${token}` } });
export const steps = (server) => server.events("auth").flatMap(({ step, ok }) => (ok ? step : []));

export async function tokenRequest(server, form) {
  return (await fetch(`${server.origin}/token`, { method: "POST", body: new URLSearchParams(form) })).json();
}

export async function redirectOf(url) {
  return new URL((await fetch(url, { redirect: "manual" })).headers.get("location")).searchParams;
}

/** What an application keeps for the SDK. In place of opening a browser, it fetches the address. */
export function unattendedProvider() {
  const kept = {};
  const keep = (key) => (value) => {
    kept[key] = value;
  };
  return {
    kept,
    redirectUrl: REDIRECT,
    clientMetadata: { client_name: "app", redirect_uris: [REDIRECT], token_endpoint_auth_method: "none" },
    clientInformation: () => kept.client,
    saveClientInformation: keep("client"),
    tokens: () => kept.tokens,
    saveTokens: keep("tokens"),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: keep("verifier"),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: keep("discovery"),
    redirectToAuthorization: (url) => redirectOf(url).then(keep("callback")),
  };
}
