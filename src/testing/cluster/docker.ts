import { get, type RequestOptions } from "node:http";
import { homedir } from "node:os";
import { join } from "node:path";

/** Whether a Docker engine answers: the one in DOCKER_HOST when that is set, else one on a usual socket. */
export async function dockerAnswers(): Promise<boolean> {
  return (await Promise.all(addresses().map(answers))).includes(true);
}

function addresses(): RequestOptions[] {
  const { DOCKER_HOST: host, XDG_RUNTIME_DIR: runtime } = process.env;
  if (host) {
    const socketPath = /^(?:unix|npipe):\/\/(.+)/.exec(host)?.[1];
    if (socketPath) return [{ socketPath }];
    const url = /^(tcp|https?):/.test(host) && URL.canParse(host) ? new URL(host) : undefined;
    return url ? [{ hostname: url.hostname.replace(/^\[|\]$/g, ""), port: url.port || 2375 }] : [];
  }
  if (process.platform === "win32") return [{ socketPath: "//./pipe/docker_engine" }];
  const folders = ["/var/run", runtime, join(homedir(), ".docker/run"), join(homedir(), ".docker/desktop")];
  return folders.flatMap((folder) => (folder ? [{ socketPath: join(folder, "docker.sock") }] : []));
}

function answers(address: RequestOptions): Promise<boolean> {
  return new Promise((resolve) => {
    const request = get({ ...address, path: "/_ping", agent: false, timeout: 3_000 }, (response) => {
      // An engine behind TLS answers plain HTTP with a 400.
      resolve(response.statusCode === 200 || (response.statusCode === 400 && !address.socketPath));
      response.destroy();
    });
    request.on("timeout", () => request.destroy());
    request.on("error", () => resolve(false));
  });
}
