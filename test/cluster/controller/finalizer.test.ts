import { filters, kinds } from "kubezod";
import { expect, test } from "vitest";
import { z } from "zod";
import { gate, installed, stage, until, widgetIn } from "../../support/stage.js";

const Widget = await installed(widgetIn("finalizer"));
const Small = widgetIn("finalizer", { spec: z.object({ size: z.int().max(3).default(1) }) });
const name = "example.com/cleanup";

function recording(cleanup = () => {}, more = {}) {
  const cleaned = [];
  const record = (object, ctx) => cleaned.push(object.metadata.name) && cleanup(object, ctx);
  return { cleaned, finalizer: { name, cleanup: record, ...more } };
}

test("is there before the first reconcile, goes after cleanup, and leaves others' alone", async () => {
  const s = await stage(Widget);
  const { cleaned, finalizer } = recording();
  await s.operate({ finalizer });
  await s.create("a", {}, { finalizers: ["example.com/other"] });
  await s.settle();
  expect(s.passes.map(({ object }) => object.metadata.finalizers)).toEqual([["example.com/other", name]]);
  expect(s.proxy.find({ verb: "apply", name: "a" }).map(({ query }) => query.fieldManager)).toEqual([
    "widgets/finalizer",
  ]);
  await s.remove("a");
  await until(async () => (await s.get("a")).metadata.finalizers).toEqual(["example.com/other"]);
  await s.edit("a", { spec: { size: 2 } });
  await s.settle();
  expect([cleaned, s.passes.length]).toEqual([["a"], 1]);
});

test("stays through `after`, an error and a panic, and cleanup's status is applied", async () => {
  const s = await stage(Widget);
  const script = [
    () => ({ after: 1 }),
    () => ({ status: { note: "draining" }, error: "busy" }),
    (object) => object.no.such,
  ];
  const { cleaned, finalizer } = recording((object) => script.shift()?.(object));
  await s.operate({ finalizer });
  await s.create("a");
  await until(() => s.passes).toHaveLength(1);
  await s.remove("a");
  await until(() => s.logged("reconcile panicked")).toHaveLength(1);
  await s.settle();
  expect(await s.get("a")).toMatchObject({ metadata: { finalizers: [name] }, status: { note: "draining" } });
  await s.edit("a", { spec: { size: 2 } });
  await until(() => s.get("a")).toBeUndefined();
  expect(cleaned).toHaveLength(4);
});

test("cleans up an object restored from a backup that was being deleted at start-up, and no other", async () => {
  const s = await stage(Widget);
  await s.create("restored", {}, { finalizers: [name] });
  await s.create("theirs", {}, { finalizers: ["example.com/other"] });
  await Promise.all([s.remove("restored"), s.remove("theirs")]);
  const { cleaned, finalizer } = recording();
  await s.operate({ finalizer });
  await until(() => s.get("restored")).toBeUndefined();
  await s.settle();
  expect([cleaned, s.passes]).toEqual([["restored"], []]);
});

test("removes the right entry when the list moved meanwhile, and cleans up once though the watch is behind", async () => {
  const s = await stage(Widget);
  await s.create("a", {}, { finalizers: ["example.com/first", name] });
  await s.remove("a");
  s.proxy.onWatch({ resource: "widgets" }, (watch) => watch.hold());
  const { cleaned, finalizer } = recording(async () => void (await s.edit("a", { metadata: { finalizers: [name] } })));
  const offered = [];
  await s.operate({ finalizer, resync: "10ms", filter: ({ object }) => offered.push(object) < 0 });
  await until(() => s.get("a")).toBeUndefined();
  expect([cleaned, s.complaints()]).toEqual([["a"], []]);
});

test("stops cleaning up an object that went with a removal whose answer was lost, while the watch is behind", async () => {
  const s = await stage(Widget);
  await s.create("a", {}, { finalizers: [name] });
  await s.remove("a");
  await s.create("clock");
  s.proxy.onWatch({ resource: "widgets" }, (watch) => watch.hold());
  s.proxy.refuse({ verb: "patch" }, 504, { at: "response", times: 1 });
  const { cleaned, finalizer } = recording();
  await s.operate({ finalizer, resync: "20ms" });
  await until(() => s.proxy.find({ verb: "get", name: "a", status: 404 })).not.toEqual([]);
  const before = s.passes.length;
  await until(() => s.passes.length).toBeGreaterThan(before + 5);
  expect(cleaned).toEqual(["a", "a"]);
});

test.each([
  ["deleted", async () => {}],
  ["deleted and created again", (s) => s.create("a", { size: 2 }, { labels: { ignored: "yes" } })],
])("is not added to an object that was just %s", async (_, afterwards) => {
  const s = await stage(Widget);
  const adding = s.proxy.hold({ verb: "apply" });
  const operator = await s.operate({ finalizer: recording().finalizer, labels: "!ignored" });
  await s.create("a");
  await until(() => adding.hits.length).toBe(1);
  await s.remove("a");
  const successor = await afterwards(s);
  adding.release();
  await operator.stop();
  expect([await s.get("a"), s.passes, s.complaints()]).toEqual([successor, [], []]);
});

test.each([
  ["labels", { labels: { managed: "yes" } }],
  ["a filter", { filter: filters.hasLabel("managed") }],
])("is not stranded by %s that the object no longer matches", async (_, options) => {
  const s = await stage(Widget);
  const { cleaned, finalizer } = recording();
  await s.operate({ finalizer, ...options });
  await s.create("never");
  await s.create("a", {}, { labels: { managed: "yes" } });
  await until(() => s.passes).toHaveLength(1);
  await s.edit("a", { metadata: { labels: null } });
  await s.remove("a");
  await until(() => s.get("a")).toBeUndefined();
  expect([cleaned, s.passes.length, (await s.get("never")).metadata.finalizers]).toEqual([["a"], 1, undefined]);
});

test("reports an object that does not decode once, gives it no finalizer, and reconciles it once mended", async () => {
  const s = await stage(Widget);
  await s.operate({ resource: Small, finalizer: recording().finalizer, resync: "20ms" });
  await Promise.all([s.create("big", { size: 9 }), s.create("small")]);
  await until(s.events).toMatchObject([
    { type: "Warning", involvedObject: { name: "big" }, message: expect.stringContaining("spec.size") },
  ]);
  const resyncs = s.passesOf("small").length;
  await until(() => s.passesOf("small").length).toBeGreaterThan(resyncs + 3);
  expect(s.complaints()).toMatchObject([
    { msg: "object does not decode", error: expect.stringContaining("spec.size") },
  ]);
  expect((await s.get("big")).metadata.finalizers).toBeUndefined();
  await s.edit("big", { spec: { size: 2 } });
  await until(() => s.passesOf("big")).not.toEqual([]);
});

test("keeps the finalizer of an object that stopped decoding, and says how to free it", async () => {
  const s = await stage(Widget);
  await s.create("a", { size: 9 }, { finalizers: [name] });
  await s.remove("a");
  const { cleaned, finalizer } = recording();
  await s.operate({ resource: Small, finalizer });
  await until(s.events).toMatchObject([{ message: expect.stringMatching(/example.com\/cleanup.*kubectl.*spec.size/) }]);
  expect([cleaned, (await s.get("a")).metadata.finalizers]).toEqual([[], [name]]);
});

test("gives cleanupInvalid the raw object", async () => {
  const s = await stage(Widget);
  await s.create("a", { size: 9 }, { finalizers: [name] });
  await s.remove("a");
  const raws = [];
  await s.operate({
    resource: Small,
    finalizer: recording(undefined, { cleanupInvalid: (raw) => void raws.push(raw) }).finalizer,
  });
  await until(() => s.get("a")).toBeUndefined();
  expect(raws).toMatchObject([{ spec: { size: 9 } }]);
});

test("is quiet while a namespace is being deleted, and lets the deletion complete", async () => {
  const s = await stage(Widget);
  const held = gate();
  const refusals = [];
  const child = async (ctx) => {
    ctx.event("Normal", "Working", "in a namespace on its way out");
    await ctx.apply(kinds.ConfigMap, { metadata: { name: "child" } }).catch((error) => {
      refusals.push(error.code);
      throw error;
    });
  };
  const lease = { namespace: await s.cluster.namespace() };
  const reconcile = (_, ctx) => held.wait().then(() => child(ctx));
  await s.operate({ finalizer: recording().finalizer, owns: [kinds.ConfigMap], reconcile }, { lease });
  await s.create("a");
  await held.reached();
  await s.client.delete(kinds.Namespace, { name: s.namespace });
  await until(async () => (await s.get("a")).metadata.deletionTimestamp).toBeDefined();
  held.open();
  await expect.poll(() => s.client.get(kinds.Namespace, { name: s.namespace }), { timeout: 90_000 }).toBeUndefined();
  expect([refusals, s.complaints()]).toEqual([[403], []]);
});

const escapes = (s) => s.complaints().filter(({ msg }) => msg.includes("cleanup will not run"));

test("warns of each object that the server removes in spite of the finalizer, and of no other", async () => {
  const s = await stage(Widget);
  const { cleaned, finalizer } = recording();
  // The test adds the finalizer, so that it knows which objects had it.
  await s.operate({ finalizer, filter: ({ object }) => !object.metadata.name.startsWith("racer") });
  const escaped = [];
  for (let round = 0; round < (escaped.length > 0 ? 10 : 200); round++) {
    const { name: racer, uid } = (await s.create(`racer-${round}`)).metadata;
    const [added] = await Promise.allSettled([s.edit(racer, { metadata: { finalizers: [name] } }), s.remove(racer)]);
    await until(() => s.get(racer)).toBeUndefined();
    if (added.status === "fulfilled" && !cleaned.includes(racer)) escaped.push(uid);
  }
  await s.settle();
  expect(escapes(s).map(({ uid }) => uid)).toEqual(escaped);
});
