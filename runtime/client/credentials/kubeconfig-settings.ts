import type { OutgoingHttpHeaders } from "node:http";
import { resolve } from "node:path";
import { isRecord } from "../../../schema/json.js";
import { textOf } from "../json.js";
import { authProviderLogin } from "./auth-provider.js";
import { bearer, type Certificates, type CredentialSources, checkPem } from "./credentials.js";
import { execLogin } from "./exec-plugin.js";
import { readPem, readToken } from "./files.js";
import { type Entry, type KubeconfigFile, nameOf, selectContext } from "./kubeconfig.js";
import type { ClientSettings } from "./settings.js";

const ANONYMOUS: Entry = { name: "", fields: {}, folder: "" };

/** What a context means for a client. The files that it names are read now, so that a wrong path fails now. */
export async function kubeconfigSettings(
  files: readonly KubeconfigFile[],
  context: string | undefined,
  env: NodeJS.ProcessEnv,
): Promise<ClientSettings> {
  const { cluster, user = ANONYMOUS, namespace } = selectContext(files, context);
  const server = textOf(cluster.fields.server);
  if (!server) throw new Error(`The kubeconfig's cluster "${cluster.name}" has no server.`);
  const certificates = async (): Promise<Certificates> => ({
    ca: await pemOf(cluster, "certificate-authority"),
    cert: await pemOf(user, "client-certificate"),
    key: await pemOf(user, "client-key"),
  });
  const { ca, cert, key } = await certificates();
  if (!cert !== !key)
    throw new Error(`The kubeconfig's user "${user.name}" needs both a client certificate and its key.`);
  const insecure = cluster.fields["insecure-skip-tls-verify"] === true;
  if (insecure && ca) {
    throw new Error(`The kubeconfig's cluster "${cluster.name}" has a CA and insecure-skip-tls-verify. Remove one.`);
  }
  return {
    server: server.includes("://") ? server : `https://${server}`,
    namespace,
    insecure,
    servername: textOf(cluster.fields["tls-server-name"]),
    proxy: textOf(cluster.fields["proxy-url"]),
    headers: impersonationOf(user),
    certificates,
    login: loginOf(user, cluster, ca, env),
  };
}

async function pemOf({ name, fields, folder }: Entry, field: string): Promise<string | undefined> {
  const data = textOf(fields[`${field}-data`]);
  if (data) return checkPem(Buffer.from(data, "base64").toString(), `The decoded ${field}-data of "${name}"`);
  const path = textOf(fields[field]);
  return path && readPem(resolve(folder, path), `the ${field} file`);
}

function loginOf(
  user: Entry,
  cluster: Entry,
  ca: string | undefined,
  env: NodeJS.ProcessEnv,
): CredentialSources["login"] {
  const { fields } = user;
  const token = nameOf(fields.token);
  const fixed = token ? { authorization: bearer(token, `The kubeconfig's user "${user.name}"`) } : undefined;
  const tokenFile = textOf(fields.tokenFile);
  if (tokenFile) {
    // As in kubectl, the file wins over the token from the first time that it can be read.
    let fallback = fixed;
    return async () => {
      const login = await readToken(resolve(user.folder, tokenFile)).catch(
        (error) => fallback ?? Promise.reject(error),
      );
      if (login !== fallback) fallback = undefined;
      return login;
    };
  }
  if (fixed) return async () => fixed;
  if (textOf(fields.username)) {
    const basic = Buffer.from(`${fields.username}:${fields.password ?? ""}`).toString("base64");
    return async () => ({ authorization: `Basic ${basic}` });
  }
  if (isRecord(fields.exec)) return execLogin({ ...user, fields: fields.exec }, cluster, ca, env);
  if (isRecord(fields["auth-provider"])) return authProviderLogin(user.name, fields["auth-provider"]);
  return undefined;
}

function impersonationOf({ fields }: Entry): OutgoingHttpHeaders {
  const headers: OutgoingHttpHeaders = {};
  const add = (name: string, value: unknown): void => {
    const values = [value].flat().flatMap((each) => nameOf(each) ?? []);
    if (values.length > 0) headers[`impersonate-${name}`] = values;
  };
  add("user", fields.as);
  add("uid", fields["as-uid"]);
  add("group", fields["as-groups"]);
  const extra = fields["as-user-extra"];
  for (const [key, values] of Object.entries(isRecord(extra) ? extra : {})) {
    add(`extra-${encodeURIComponent(key).toLowerCase()}`, values);
  }
  return headers;
}
