import { SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import { DataPointType } from "@opentelemetry/sdk-metrics";
import { kinds } from "kubezod";
import { expect, test } from "vitest";
import { gate, installed, stage, until, widgetIn } from "../../support/stage.js";
import { inMemoryTelemetry } from "../../support/telemetry.js";

const Widget = await installed(widgetIn("telemetry"));
const NEVER = { base: "1h", max: "1h" };
const BOUNDS = [0.005, 0.01, 0.025, 0.05, 0.075, 0.1, 0.25, 0.5, 0.75, 1, 2.5, 5, 7.5, 10];

test.each([true, false])(
  "gives each pass a trace, with its requests under it (context manager: %s)",
  async (contextManager) => {
    const s = await stage(Widget);
    const sdk = inMemoryTelemetry({ contextManager });
    const active = [];
    await s.operate(
      {
        owns: [kinds.ConfigMap],
        finalizer: { name: "a.io/b", cleanup() {} },
        async reconcile(_, ctx) {
          await ctx.apply(kinds.ConfigMap, { metadata: { name: "child" } });
          active.push(trace.getActiveSpan()?.spanContext().spanId);
          ctx.log.info({ step: 1 }, "hello");
          return { status: { size: 1 } };
        },
      },
      { telemetry: sdk.telemetry },
    );
    await s.create("a");
    await until(() => sdk.passSpans().length).toBeGreaterThan(1);

    const [first, second] = sdk.passSpans();
    const { traceId, spanId } = first.spanContext();
    expect(first).toMatchObject({
      name: "reconcile Widget",
      parentSpanContext: undefined,
      instrumentationScope: { name: "kubezod" },
      status: { code: SpanStatusCode.UNSET },
      attributes: { "k8s.namespace.name": s.namespace, "kubezod.object.name": "a" },
    });
    expect([second.parentSpanContext, second.spanContext().traceId === traceId]).toEqual([undefined, false]);
    expect(active[0]).toBe(contextManager ? spanId : undefined);
    const requests = sdk.under(first);
    expect(requests.map(({ kind, attributes }) => [kind, attributes["http.request.method"]])).toEqual(
      Array(3).fill([SpanKind.CLIENT, "PATCH"]),
    );
    expect(s.proxy.find({ verb: "apply" }).map(({ headers }) => headers.traceparent)).toEqual(
      requests.map((span) => `00-${traceId}-${span.spanContext().spanId}-01`),
    );
    expect(s.logged("hello")[0]).toEqual({
      ...{ level: "info", msg: "hello", step: 1 },
      ...{ controller: "widgets", object: `${s.namespace}/a`, trace_id: traceId, span_id: spanId },
    });
    expect((await sdk.metrics())["http.client.request.duration"].dataPoints).not.toEqual([]);
  },
);

test("reports a failure with one warning, and a panic with one error and an exception event", async () => {
  const s = await stage(Widget);
  const sdk = inMemoryTelemetry();
  const endings = {
    fine() {},
    failing: () => Promise.reject(new Error("down")),
    buggy: () => Promise.reject(new TypeError("bug")),
  };
  await s.operate(
    { retry: NEVER, reconcile: ({ metadata }) => endings[metadata.name]() },
    { telemetry: sdk.telemetry },
  );
  for (const name of Object.keys(endings)) await s.create(name);
  await until(sdk.passSpans).toHaveLength(3);

  const [, failing, buggy] = sdk.passSpans();
  expect(failing).toMatchObject({ status: { code: SpanStatusCode.ERROR, message: "down" }, events: [] });
  expect(buggy.status.code).toBe(SpanStatusCode.ERROR);
  const exception = {
    "exception.type": "TypeError",
    "exception.message": "bug",
    "exception.stacktrace": expect.stringContaining("telemetry.test.ts"),
  };
  expect(buggy.events).toMatchObject([{ name: "exception", attributes: exception }]);
  expect(s.complaints()).toMatchObject([
    { level: "warn", msg: "reconcile failed", error: "down", trace_id: failing.spanContext().traceId },
    { level: "error", msg: "reconcile panicked", err: { message: "bug" }, span_id: buggy.spanContext().spanId },
  ]);
  const points = (await sdk.metrics())["kubezod.controller.reconcile.duration"].dataPoints;
  expect(
    points.map(({ attributes, value }) => [attributes["kubezod.controller.reconcile.outcome"], value.count]),
  ).toEqual([
    ["success", 1],
    ["error", 1],
    ["panic", 1],
  ]);
});

test("shows the queue, a stuck pass, the leader and the watches, and names no object", async () => {
  const s = await stage(Widget);
  const sdk = inMemoryTelemetry();
  const [held, seen] = [gate(), []];
  const read = async (name) => (await sdk.metrics())[`kubezod.controller.${name}`]?.dataPoints[0]?.value;
  await s.operate(
    { workers: 2, reconcile: held.wait, filter: (event) => seen.push(event) > 0 },
    { telemetry: sdk.telemetry },
  );
  for (const name of ["a", "b", "c"]) await s.create(name);
  for (const size of [2, 3]) await s.edit("c", { spec: { size } });
  await until(() => seen).toHaveLength(5);
  await until(() => read("reconcile.longest_unfinished_duration")).toBeGreaterThan(0.3);
  expect([await read("queue.depth"), await read("queue.adds"), await read("leader")]).toEqual([1, 3, 1]);
  const busy = await sdk.metrics();
  const [total, longest] = ["unfinished", "longest_unfinished"].map(
    (name) => busy[`kubezod.controller.reconcile.${name}_duration`].dataPoints[0].value,
  );
  expect(total).toBeGreaterThan(longest);

  held.open();
  await until(async () => (await read("reconcile.duration"))?.count).toBe(3);
  const idle = ["queue.depth", "reconcile.unfinished_duration", "reconcile.longest_unfinished_duration"];
  for (const name of idle) expect(await read(name)).toBe(0);
  expect(await read("queue.duration")).toMatchObject({ count: 3, buckets: { boundaries: BOUNDS } });
  expect((await read("reconcile.duration")).buckets.boundaries).toEqual(BOUNDS);

  (await s.proxy.watch({ resource: "widgets" })).hold();
  await until(() => read("watch.age")).toBeGreaterThan(1);

  const ours = Object.values(await sdk.metrics()).filter(({ descriptor }) => descriptor.name.startsWith("kubezod."));
  const shapeOf = ({ descriptor, dataPointType, isMonotonic }) => [
    descriptor.name.slice(19),
    DataPointType[dataPointType],
    isMonotonic ?? descriptor.unit,
  ];
  expect(ours.map(shapeOf).sort()).toEqual([
    ["leader", "GAUGE", "{replica}"],
    ["queue.adds", "SUM", true],
    ["queue.depth", "SUM", false],
    ["queue.duration", "HISTOGRAM", "s"],
    ["reconcile.duration", "HISTOGRAM", "s"],
    ["reconcile.longest_unfinished_duration", "GAUGE", "s"],
    ["reconcile.unfinished_duration", "GAUGE", "s"],
    ["watch.age", "GAUGE", "s"],
  ]);
  for (const { attributes } of ours.flatMap(({ dataPoints }) => dataPoints)) {
    expect(attributes["kubezod.controller.name"]).toBe("widgets");
    expect(Object.keys(attributes).filter((key) => !key.startsWith("kubezod.controller."))).toEqual([]);
  }
});

test("does not count the wait of `after` as time in the queue, and shows a standby as no leader", async () => {
  const s = await stage(Widget);
  const [sdk, standby] = [inMemoryTelemetry(), inMemoryTelemetry({ contextManager: false })];
  await s.operate(
    { reconcile: () => (s.passes.length === 1 ? { after: "2s" } : undefined) },
    { telemetry: sdk.telemetry },
  );
  await s.operate({}, { telemetry: standby.telemetry });
  await s.create("a");
  await until(sdk.passSpans).toHaveLength(2);
  const { count, max } = (await sdk.metrics())["kubezod.controller.queue.duration"].dataPoints[0].value;
  expect([count, max < 2]).toEqual([2, true]);
  expect((await standby.metrics())["kubezod.controller.leader"].dataPoints[0].value).toBe(0);
});
