/** Keys that their issuers mark, so that they can be told anywhere. Where a shape has a group, only that is secret. */
const SHAPES: Record<string, RegExp> = {
  "OpenAI, Anthropic and their like": /sk-(?=[\w-]{0,60}[A-Z\d][A-Za-z\d]{11})[\w-]{20,}/,
  Stripe: /(?:[sr]k_(?:live|test|prod)|whsec)_[A-Za-z\d]{16,}/,
  GitHub: /gh[pousr]_[A-Za-z\d]{30,}|github_pat_\w{30,}/,
  GitLab: /gl(?:pat|dt|rt|ptt|oas|cbt)-[\w.-]{19,}\w/,
  Slack: /(?:xox[abcdeprs]|xapp)-\d[\w-]{10,}/,
  "Slack's webhooks": /hooks\.slack\.com\/(?:services|workflows|triggers)\/(?:[A-Z\d]{1,30}\/){1,3}(\w{16,})/,
  "Discord's webhooks": /discord(?:app)?\.com\/api\/webhooks\/\d{1,30}\/([\w-]{20,})/,
  Telegram: /(?:bot)?\d{8,10}:(AA[\w-]{32,})/,
  AWS: /(?:AKIA|ASIA)[A-Z\d]{16}\b/,
  Google: /AIza[\w-]{35}|ya29\.[\w.-]{30,}|GOCSPX-[\w-]{20,}/,
  Atlassian: /AT[AC]TT3[\w=-]{40,}/,
  SendGrid: /SG\.[\w-]{20,30}\.[\w-]{30,}/,
  PyPI: /pypi-AgE[\w-]{40,}/,
  "HashiCorp Vault": /hv[sb]\.[\w-]{24,}/,
  Airtable: /pat[A-Za-z\d]{14}\.[\da-f]{64}/,
  "Sentry, Figma, Docker, Grafana, Tavily, 1Password":
    /(?:sntry[su]_|figd_|dckr_pat_|gl(?:sa|c)_|tvly-|ops_ey)(?=[\w+/=-]{0,40}\d)[\w+/=-]{24,}/,
  "npm, Hugging Face, Notion, Linear, Groq, xAI, Perplexity, Replicate, Shopify, Supabase, DigitalOcean, Databricks":
    /(?:(?:npm|hf|ntn|secret|lin_api|gsk|r8|shp(?:at|ca|pa|ss)|sbp|sb_secret|do[por]_v1)_|xai-|pplx-|dapi(?=[\da-f]{32}))(?![a-z]{30})[A-Za-z\d]{30,}/,
  "JSON Web Tokens": /eyJ[\w-]{8,2000}\.eyJ[\w-]{4,}\.[\w-]*/,
};

/** A key starts a word, or follows an escape such as `\n` or `%3D`. */
export const ANY_SHAPE = new RegExp(
  `(?:(?<![\\w-])|(?<=\\\\[nrt]|%[\\dA-F]{2}))(?:${Object.values(SHAPES)
    .map(({ source }) => source)
    .join("|")})`,
  "g",
);

/** Whether a text may hold one of the shapes. It is several times quicker than looking for them. */
export const MAY_HOLD_SHAPE = /[\w+/=.-]{16}/;
