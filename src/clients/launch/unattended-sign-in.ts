import type { OAuthClientProvider } from "@modelcontextprotocol/sdk/client/auth.js";

type Registration = Awaited<ReturnType<OAuthClientProvider["clientInformation"]>>;
type Tokens = Awaited<ReturnType<OAuthClientProvider["tokens"]>>;

/** Nothing listens here: the answer is read from the redirect itself. */
const REDIRECT = "http://127.0.0.1/callback";

interface Kept {
  registration?: Registration;
  tokens?: Tokens;
  verifier?: string;
  /** What the server sent back to the redirect address. */
  answer?: URLSearchParams;
}

/** Connects. If that begins a sign-in, at a server that approves without asking, it connects again with the answer. */
export async function connectSigningIn(
  connect: (provider: ReturnType<typeof memoryProvider>, answer?: URLSearchParams) => Promise<void>,
): Promise<void> {
  const kept: Kept = {};
  const provider = memoryProvider(kept);
  await connect(provider).catch((error: unknown) =>
    kept.answer ? connect(provider, kept.answer) : Promise.reject(error),
  );
}

/** An OAuth provider that suits either SDK, and keeps its state in memory. */
function memoryProvider(kept: Kept) {
  return {
    redirectUrl: REDIRECT,
    clientMetadata: {
      client_name: "mcp-rig probe",
      redirect_uris: [REDIRECT],
      token_endpoint_auth_method: "none",
      grant_types: ["authorization_code", "refresh_token"],
    },
    clientInformation: () => kept.registration,
    saveClientInformation: (registration: Registration) => void Object.assign(kept, { registration }),
    tokens: () => kept.tokens,
    saveTokens: (tokens: Tokens) => void Object.assign(kept, { tokens }),
    codeVerifier: () => kept.verifier ?? "",
    saveCodeVerifier: (verifier: string) => void Object.assign(kept, { verifier }),
    async redirectToAuthorization(address: URL): Promise<void> {
      const { headers } = await fetch(address, { redirect: "manual" });
      kept.answer = new URL(headers.get("location") ?? REDIRECT).searchParams;
    },
  };
}
