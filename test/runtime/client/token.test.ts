import { inspect } from "node:util";
import { beforeEach, expect, test, vi } from "vitest";
import { createClient } from "../../../runtime/client/client.js";
import { isTransient } from "../../../runtime/client/transient.js";
import { kinds } from "../../../schema/kinds.js";
import { echo, echoServer, errorOf, skippableTime } from "./loopback.js";

beforeEach(skippableTime);

async function setUp(status?: (authorization: string | undefined) => number) {
  const server = await echoServer({ status: ({ headers }) => status?.(headers.authorization) ?? 200 });
  const token = vi.fn<() => string | Promise<string>>(async () => "first-token");
  const client = createClient({ server: server.url, token });
  return { server, token, client, sent: async () => (await echo(client)).headers.authorization };
}

test("asks for the token once a minute, by one caller, and not before the first request", async () => {
  const { token, sent, server } = await setUp();
  expect([token.mock.calls, server.sockets]).toEqual([[], []]);
  expect(new Set(await Promise.all([sent(), sent(), sent()]))).toEqual(new Set(["Bearer first-token"]));
  token.mockResolvedValue("second-token\n");
  vi.setSystemTime(Date.now() + 30_000);
  expect(await sent()).toBe("Bearer first-token");
  vi.setSystemTime(Date.now() + 30_001);
  expect(await Promise.all([sent(), sent()])).toEqual(["Bearer second-token", "Bearer second-token"]);
  expect(token).toHaveBeenCalledTimes(2);
});

const failures: [string, () => string | Promise<string>][] = [
  ["a rejection", () => Promise.reject(new Error("vault is sealed"))],
  ["a throw", () => JSON.parse("{")],
  ["an empty token", () => " "],
  ["a token that is no header", () => "hunter2\nmore"],
];

test.each(failures)("keeps the last good token after %s, and waits a minute to ask again", async (_name, fail) => {
  const { token, sent } = await setUp();
  await sent();
  token.mockImplementation(fail);
  vi.setSystemTime(Date.now() + 61_000);
  expect([await sent(), await sent()]).toEqual(["Bearer first-token", "Bearer first-token"]);
  expect(token).toHaveBeenCalledTimes(2);
});

test.each(failures)("fails the request on %s while there is no token, and the next asks again", async (_name, fail) => {
  const { token, sent, server } = await setUp();
  token.mockImplementationOnce(fail);
  const error = await errorOf(sent());
  expect(error.message).toMatch(/^Could not GET \/echo: /);
  expect(inspect(error)).not.toContain("hunter2");
  expect(server.requests).toEqual([]);
  expect(await sent()).toBe("Bearer first-token");
});

test("goes on with the last good token while a refresh hangs", async () => {
  const { token, sent } = await setUp();
  await sent();
  token.mockReturnValue(new Promise(() => {}));
  vi.setSystemTime(Date.now() + 61_000);
  const waiting = sent();
  await vi.advanceTimersByTimeAsync(1000);
  expect([await waiting, await sent()]).toEqual(["Bearer first-token", "Bearer first-token"]);
  expect(token).toHaveBeenCalledTimes(2);
});

test("gives up on a first token that never comes", async () => {
  const { token, sent } = await setUp();
  token.mockReturnValueOnce(new Promise(() => {}));
  const failure = errorOf(sent());
  await vi.advanceTimersByTimeAsync(30_000);
  expect((await failure).message).toContain("no credentials came in 30 s");
  expect(isTransient(await failure)).toBe(true);
  expect(await sent()).toBe("Bearer first-token");
});

test("refreshes once for many 401s, and sends each again", async () => {
  let good = "Bearer first-token";
  const { token, sent } = await setUp((authorization) => (authorization === good ? 200 : 401));
  await sent();
  good = "Bearer second-token";
  token.mockResolvedValue("second-token");
  expect(new Set(await Promise.all(Array.from({ length: 10 }, sent)))).toEqual(new Set([good]));
  expect(token).toHaveBeenCalledTimes(2);
});

test("reports a 401 that a new token does not mend, without the token that the server echoed", async () => {
  const { token, client, server } = await setUp(() => 401);
  token.mockImplementation(() => `hunter2-${token.mock.calls.length}`);
  const error = await errorOf(client.get(kinds.Pod, { name: "web" }));
  client.close();
  expect(error).toMatchObject({ code: 401, reason: "Unauthorized", message: expect.stringContaining("[redacted]") });
  expect(inspect(error)).not.toContain("hunter2");
  expect(server.requests).toHaveLength(2);
});
