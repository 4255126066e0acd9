import { kinds, setCondition } from "kubezod";
import { expect, test } from "vitest";
import { z } from "zod";
import { gate, installed, stage, until, widgetIn } from "../../support/stage.js";

const Widget = await installed(widgetIn("status"));
const Required = await installed(
  widgetIn("status-required", {
    status: z.object({ counts: z.record(z.string(), z.int()), step: z.int().default(0) }),
  }),
);
const fromNote = ({ spec }) => ({ status: JSON.parse(spec.note) });
const note = (status) => ({ note: JSON.stringify(status) });
const ready = { type: "Ready", status: "True", reason: "Up", message: "", lastTransitionTime: "2026-01-01T00:00:00Z" };

test("removes what it leaves out, and keeps what another manager wrote without a write for it", async () => {
  const s = await stage(Widget);
  await s.operate({ reconcile: fromNote });
  await s.create("a", note({ size: 1, note: "x", conditions: [ready] }));
  await until(() => s.status("a")).toMatchObject({ size: 1 });
  s.proxy.forget();
  const theirs = { other: "theirs", conditions: [{ ...ready, type: "Audited" }] };
  await s.client.applyStatus(Widget, s.ref("a"), theirs, { fieldManager: "auditor" });
  await s.settle();
  expect(s.sent()).toEqual([]);
  await s.edit("a", { spec: note({ size: 1 }) });
  await until(() => s.status("a")).toEqual({ size: 1, ...theirs });
});

test("sends nothing after a restart for an empty list, which nobody is recorded to own", async () => {
  const s = await stage(Widget);
  await s.create("a");
  await s.client.applyStatus(Widget, s.ref("a"), { conditions: [] }, { fieldManager: "widgets" });
  await s.operate({ reconcile: () => ({ status: { conditions: [] } }) });
  await s.settle();
  expect([s.passes.length, s.proxy.find({ subresource: "status" })]).toEqual([1, []]);
});

test("takes back a field that someone changed", async () => {
  const s = await stage(Widget);
  await s.operate({ reconcile: fromNote });
  await s.create("a", note({ size: 1 }));
  await until(() => s.status("a")).toEqual({ size: 1 });
  await s.client.applyStatus(Widget, s.ref("a"), { size: 7 }, { fieldManager: "someone" });
  await until(() => s.status("a")).toEqual({ size: 1 });
});

test.each([
  ["loses its last field", Widget, { size: 1 }, {}, {}],
  ["has a map become empty", Widget, { size: 1, counts: { a: 1 } }, { size: 1, counts: {} }],
  ["has its only field become empty", Widget, { counts: { a: 1 } }, { counts: {} }],
  ["has a list-map become empty", Widget, { conditions: [ready] }, { conditions: [] }],
  ["has a required map become empty", Required, { counts: { "a/b": 1 } }, { counts: {} }, { counts: {}, step: 0 }],
])("settles when the status %s", async (_, resource, before, after, stored = after) => {
  const s = await stage(resource);
  await s.operate({ reconcile: fromNote });
  await s.create("a", note(before));
  await until(() => s.status("a")).toMatchObject(before);
  await s.edit("a", { spec: note(after) });
  await until(async () => (await s.status("a")) ?? {}).toEqual(stored);
  await s.settle();
  s.proxy.forget();
  await s.edit("a", { spec: { size: 2 } });
  await s.settle();
  expect([s.sent(), s.complaints()]).toEqual([[], []]);
  await s.edit("a", { spec: note(before) });
  await until(() => s.status("a")).toMatchObject(before);
});

test("stores the last status returned while the watch is behind, going A, B, A", async () => {
  const s = await stage(Widget);
  await s.create("a");
  await s.client.applyStatus(Widget, s.ref("a"), { note: "A" }, { fieldManager: "widgets" });
  s.proxy.onWatch({ resource: "widgets" }, (watch) => watch.hold());
  const script = [
    { status: { note: "B" }, after: 1 },
    { status: { note: "A" }, after: 1 },
  ];
  await s.operate({ reconcile: () => script.shift() });
  await until(() => s.passes.map(({ object }) => object.status.note)).toEqual(["A", "B", "A"]);
  expect(await s.status("a")).toEqual({ note: "A" });
});

test("shows the next pass a saved status whose first answer was lost, while the watch is behind", async () => {
  const s = await stage(Widget);
  await s.create("a");
  s.proxy.onWatch({ resource: "widgets" }, (watch) => watch.hold());
  s.proxy.refuse({ subresource: "status" }, 504, { at: "response", times: 1 });
  await s.operate({
    async reconcile({ status }, ctx) {
      if (status) return;
      await ctx.saveStatus({ note: "begun" });
      return { after: 1 };
    },
  });
  await until(() => s.passes.map(({ object }) => object.status)).toEqual([undefined, undefined, { note: "begun" }]);
});

async function whileBehind(s, meanwhile, reconcile = () => ({ status: { note: "old" } })) {
  const held = gate();
  await s.create("a");
  s.proxy.onWatch({ resource: "widgets" }, (watch) => watch.hold());
  const operator = await s.operate({ reconcile: (...args) => held.wait().then(() => reconcile(...args)) });
  await held.reached();
  await meanwhile();
  s.proxy.forget();
  held.open();
  await operator.stop();
}

test("sends the same status at the new version after a conflict", async () => {
  const s = await stage(Widget);
  await whileBehind(s, () => s.edit("a", { spec: { size: 2 } }));
  expect(s.sent()).toEqual(["apply widgets/status", "get widgets", "apply widgets/status"]);
  expect(await s.status("a")).toEqual({ note: "old" });
});

test("never lands on a re-created object", async () => {
  const s = await stage(Widget);
  await whileBehind(s, () => s.remove("a").then(() => s.create("a")));
  expect([await s.status("a"), s.complaints()]).toEqual([undefined, []]);
});

test("never brings a deleted object back, and saveStatus throws for it", async () => {
  const s = await stage(Widget);
  let thrown;
  await whileBehind(
    s,
    () => s.remove("a"),
    async (_, ctx) => {
      thrown = await ctx.saveStatus({ note: "saved" }).catch((error) => error);
      return { status: { note: "old" } };
    },
  );
  expect([await s.get("a"), thrown.message, s.complaints()]).toEqual([undefined, expect.stringMatching(/is gone/), []]);
});

test("gives up after five conflicts, and retries the pass", async () => {
  const s = await stage(Widget);
  const conflicts = s.proxy.refuse({ subresource: "status" }, 409, { times: 7 });
  await s.operate({ reconcile: () => ({ status: { size: 1 } }) });
  await s.create("a");
  await until(() => s.status("a")).toEqual({ size: 1 });
  expect([conflicts.hits.length, s.logs.filter(({ error }) => error?.includes("409")).length]).toEqual([7, 1]);
});

test("lays saveStatus and onError over its own last status, which is what onError sees", async () => {
  const s = await stage(Widget);
  await s.create("a");
  await s.client.applyStatus(Widget, s.ref("a"), { size: 5, conditions: [ready] }, { fieldManager: "widgets" });
  const audited = { ...ready, type: "Audited" };
  await s.client.applyStatus(
    Widget,
    s.ref("a"),
    { other: "theirs", conditions: [audited] },
    { fieldManager: "auditor" },
  );
  let seen;
  await s.operate({
    retry: { base: "1h", max: "1h" },
    async reconcile(_, ctx) {
      await ctx.saveStatus({ note: "copying" });
      throw new Error("disk full");
    },
    onError(error, { status }) {
      seen = status;
      const failed = { type: "Ready", status: "False", reason: "Failed", message: error.message };
      return { conditions: setCondition(status.conditions, failed) };
    },
  });
  const conditions = [{ type: "Ready", message: "disk full" }, audited];
  await until(() => s.status("a")).toMatchObject({ size: 5, note: "copying", other: "theirs", conditions });
  expect(seen).toEqual({ size: 5, note: "copying", conditions: [ready] });
});

test.each([
  [{ size: "big" }, /status.size/],
  [{ redy: true }, /status.redy/],
])("does not send %j, and names the field", async (status, field) => {
  const s = await stage(Widget);
  await s.operate({ reconcile: () => ({ status }) });
  await s.create("a");
  await until(() => s.logged("reconcile failed")[0]?.error).toMatch(field);
  expect(s.proxy.find({ subresource: "status" })).toEqual([]);
});

test("hands over a stored status that does not decode as absent", async () => {
  const strict = widgetIn("status", { status: z.object({ size: z.int().max(3) }) });
  const s = await stage(strict);
  await s.create("a");
  await s.client.applyStatus(Widget, s.ref("a"), { size: 9 }, { fieldManager: "widgets" });
  await s.operate({ reconcile: () => ({ status: { size: 3 } }) });
  await until(() => s.status("a")).toEqual({ size: 3 });
  expect(s.passes[0].object).not.toHaveProperty("status");
});

test("says so when the cluster's CRD has no status subresource", async () => {
  await installed(widgetIn("status-outdated", { status: undefined }));
  const s = await stage(widgetIn("status-outdated"));
  await s.operate({ reconcile: () => ({ status: { size: 1 } }) });
  await s.create("a");
  await until(() => s.logged("reconcile failed")[0]?.error).toMatch(/no status subresource. Install the current one/);
});

test("writes no status on a built-in kind", async () => {
  const s = await stage(kinds.Service);
  await s.operate({ reconcile: () => ({ status: { loadBalancer: { ingress: [{ ip: "192.0.2.1" }] } } }) });
  await s.create("a", { clusterIP: "None" });
  await until(() => s.complaints()[0]?.msg).toMatch(/status is ignored/);
  expect(s.proxy.find({ subresource: "status" })).toEqual([]);
});
