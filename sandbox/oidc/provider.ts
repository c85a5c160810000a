// A real OpenID Connect provider on loopback. Its login page takes any name and any password.
// "ann+brief" is the user ann with tokens of six seconds, and "ann+groups" is ann in 300 groups.

import { generateKeyPairSync, randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";

import Provider, { type Account } from "oidc-provider";

interface Settings {
  port: number;
  issuer: string;
  certificate: string;
  key: string;
  clientId: string;
  clientSecret: string;
}

const HOUR = 3600;

function account(accountId: string): Account {
  const length = accountId.includes("+groups") ? 300 : 1;
  const groups = Array.from({ length }, (_, number) => `department-number-${number}`);
  return { accountId, claims: () => ({ sub: accountId, name: accountId.split("+")[0], groups }) };
}

const settings = JSON.parse(readFileSync(process.argv[2], "utf8")) as Settings;
const provider = new Provider(settings.issuer, {
  clients: [
    {
      client_id: settings.clientId,
      client_secret: settings.clientSecret,
      // This type may use any port on loopback.
      application_type: "native",
      redirect_uris: ["http://127.0.0.1/auth/callback"],
      grant_types: ["authorization_code", "refresh_token"],
    },
  ],
  jwks: { keys: [generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" })] },
  cookies: { keys: [randomUUID()] },
  claims: { openid: ["sub"], profile: ["name"], groups: ["groups"] },
  // The API server reads the claims from the ID token.
  conformIdTokenClaims: false,
  features: { revocation: { enabled: true } },
  findAccount: (_, accountId) => account(accountId),
  pkce: { required: () => true },
  // A refresh token that is used twice then ends its login.
  rotateRefreshToken: true,
  ttl: { IdToken: (context) => (context.oidc.account?.accountId.includes("+brief") ? 6 : HOUR) },
});

// Its pages would otherwise load a font from the internet.
provider.use(async (context, next): Promise<void> => {
  await next();
  context.set("Content-Security-Policy", "style-src 'unsafe-inline'");
});

createServer({ cert: settings.certificate, key: settings.key }, provider.callback()).listen(settings.port, "127.0.0.1");
