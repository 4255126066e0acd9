import { kinds } from "kubezod";
import { expect, test } from "vitest";
import { installed, stage, until, widgetIn } from "../../support/stage.js";

const Widget = await installed(widgetIn("events"));

test("records an Event where kubectl describe looks, and counts repeats as a series", async () => {
  const s = await stage(Widget);
  await s.operate({
    reconcile(_, ctx) {
      ctx.event("Warning", "Slow", "é".repeat(2000));
      return s.passes.length < 5 ? { after: 20 } : undefined;
    },
  });
  const { uid } = (await s.create("a")).metadata;
  const fields = { "involvedObject.kind": "Widget", "involvedObject.name": "a", "involvedObject.uid": uid };
  await until(() => s.client.list(kinds.Event, { namespace: s.namespace, fields })).toMatchObject([
    { type: "Warning", reason: "Slow", message: "é".repeat(512), reportingComponent: "widgets", series: { count: 5 } },
  ]);
});

test("creates the Event again when it has expired", async () => {
  const s = await stage(Widget);
  await s.operate({ reconcile: (_, ctx) => ctx.event("Normal", "Seen", "it") });
  await s.create("a");
  await until(s.events).toHaveLength(1);
  await s.remove((await s.events())[0].metadata.name, kinds.Event);
  await s.edit("a", { spec: { size: 2 } });
  await until(s.events).toMatchObject([{ series: { count: 2 } }]);
});

test("bounds the Events of one object, and sends one request at a time, behind the pass", async () => {
  const s = await stage(Widget);
  const held = s.proxy.hold({ resource: "events" });
  await s.operate({
    reconcile({ metadata }, ctx) {
      for (let i = 0; i < (metadata.name === "a" ? 10_000 : 1); i++)
        ctx.event("Normal", "Step", `${metadata.name} ${i}`);
      return { status: { size: 1 } };
    },
  });
  await s.create("a");
  await until(() => s.status("a")).toEqual({ size: 1 });
  await s.create("b");
  await s.settle();
  expect(held.hits.length).toBe(1);
  held.release();
  await until(async () => (await s.events()).map(({ message }) => message)).toContain("b 0");
  expect(await s.events()).toHaveLength(26);
});

test("fails no pass when Events are refused, and warns once", async () => {
  const s = await stage(Widget);
  const refused = s.proxy.refuse({ resource: "events" }, 403);
  await s.operate({ reconcile: (_, ctx) => ctx.event("Normal", "Seen", "it") });
  await Promise.all(["a", "b", "c"].map((name) => s.create(name)));
  await until(() => s.logged("an Event could not be recorded")).toHaveLength(3);
  expect([refused.hits.length, s.complaints().length, s.passes.length]).toEqual([3, 1, 3]);
});

test("records on a cluster-scoped object whose name no Event could have", async () => {
  const s = await stage(kinds.ClusterRole);
  const name = `Test:${s.namespace}`;
  await s.client.create(kinds.ClusterRole, { metadata: { name, labels: { test: s.namespace } } });
  await s.operate({
    namespace: undefined,
    labels: { test: s.namespace },
    reconcile: (_, ctx) => ctx.event("Normal", "Seen", "it"),
  });
  await until(() =>
    s.client.list(kinds.Event, { namespace: "default", fields: { "involvedObject.name": name } }),
  ).toHaveLength(1);
});
