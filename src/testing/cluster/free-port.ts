import { randomInt } from "node:crypto";
import { createServer } from "node:net";

/**
 * A loopback port that was free a moment ago. It lies below the range that systems hand to outgoing connections, so
 * none of those takes it while its server starts or restarts.
 */
export async function freePort(): Promise<number> {
  for (let attempt = 1; ; attempt++) {
    const port = randomInt(20_000, 32_000);
    const error = await new Promise<Error | undefined>((resolve) => {
      const server = createServer().on("error", resolve);
      server.listen(port, "127.0.0.1", () => server.close(resolve));
    });
    if (!error) return port;
    if (attempt === 100) throw new Error(`Cannot listen on 127.0.0.1: ${error.message}`, { cause: error });
  }
}

/** Starts a server again when another process took its port first. */
export async function retryPortRace<T>(start: () => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await start();
    } catch (error) {
      if (attempt === 5 || !String(error).includes("address already in use")) throw error;
    }
  }
}
