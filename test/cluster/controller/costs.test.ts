import { kinds } from "kubezod";
import { expect, test } from "vitest";
import { installed, stage, until, widgetIn } from "../../support/stage.js";

const Widget = await installed(widgetIn("costs"));
const options = {
  owns: [kinds.ConfigMap],
  async reconcile({ metadata, spec }, ctx) {
    await ctx.apply(kinds.ConfigMap, { metadata: { name: metadata.name }, data: { size: `${spec.size}` } });
    await ctx.prune(kinds.ConfigMap);
    return { status: { size: spec.size } };
  },
};

test.each([
  ["2 writes", {}, ["apply configmaps", "apply widgets/status"]],
  [
    "3 with a finalizer",
    { finalizer: { name: "a.io/b", cleanup() {} } },
    ["apply widgets", "apply configmaps", "apply widgets/status"],
  ],
])("a new object with one child costs %s, and a resync nothing", async (_, more, requests) => {
  const s = await stage(Widget);
  await s.operate({ ...options, ...more, resync: "20ms" });
  s.proxy.forget();
  await s.create("a");
  await until(() => s.passes.length).toBeGreaterThan(10);
  expect(s.sent()).toEqual(requests);
});

test("a restart over 1,000 settled objects costs its lists and watches, and a failover no write either", {
  timeout: 300_000,
}, async () => {
  const s = await stage(Widget);
  const names = Array.from({ length: 1000 }, (_, i) => `w${i}`);
  const everyonePassed = () =>
    expect.poll(() => new Set(s.passes.map(({ name }) => name)).size, { timeout: 200_000 }).toBe(1000);
  const first = await s.operate({ ...options, workers: 8 });
  const waiting = names.values();
  await Promise.all(
    Array.from({ length: 8 }, async () => {
      for (const name of waiting) await s.create(name);
    }),
  );
  await everyonePassed();
  await first.stop();
  expect(s.proxy.find({ verb: "apply" })).toHaveLength(2000);

  s.proxy.forget();
  s.passes.length = 0;
  const second = await s.operate(options);
  await everyonePassed();
  const limits = s.proxy.find({ verb: "list" }).map(({ resource, query }) => `${resource} ${query.limit}`);
  expect(limits.sort()).toEqual([
    "configmaps 1",
    "configmaps 500",
    "configmaps 500",
    "widgets 1",
    "widgets 500",
    "widgets 500",
  ]);
  expect(s.sent()).toHaveLength(6);

  await s.operate(options);
  await second.stop();
  s.passes.length = 0;
  await everyonePassed();
  expect(s.sent().filter((request) => !request.startsWith("list"))).toEqual([]);
});
