import { readFileSync } from "node:fs";
import { PrometheusExporter, PrometheusSerializer } from "@opentelemetry/exporter-prometheus";
import { MeterProvider } from "@opentelemetry/sdk-metrics";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { installed, stage, until, widgetIn } from "../../support/stage.js";

const Widget = await installed(widgetIn("alerts"));
const read = (name) => readFileSync(new URL(`../../../docs/${name}`, import.meta.url), "utf8");

test("the alert rules use only names that an operator exports, and the manual lists each rule", async () => {
  const s = await stage(Widget);
  const exporter = new PrometheusExporter({ preventServerStart: true });
  await s.operate({}, { telemetry: { meterProvider: new MeterProvider({ readers: [exporter] }) } });
  await s.create("a");
  await s.settle();
  const scrape = async () => new PrometheusSerializer().serialize((await exporter.collect()).resourceMetrics);
  const namesIn = (text) => [...new Set(text.match(/\bkubezod_\w+/g))];

  await until(async () => namesIn(await scrape())).toEqual(expect.arrayContaining(namesIn(read("alerts.yaml"))));
  const alerts = parse(read("alerts.yaml")).groups[0].rules.map(({ alert }) => alert);
  expect(read("telemetry.md").match(/\bKubezod[A-Z]\w+/g)).toEqual(alerts);
});
