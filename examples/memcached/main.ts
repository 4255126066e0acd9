import { PrometheusExporter } from "@opentelemetry/exporter-prometheus";
import { MeterProvider } from "@opentelemetry/sdk-metrics";
import { run } from "kubezod";
import { controller } from "./controller.js";

// Serves /metrics on port 9464, or at OTEL_EXPORTER_PROMETHEUS_HOST and OTEL_EXPORTER_PROMETHEUS_PORT.
const exporter = new PrometheusExporter({ preventServerStart: true });
await exporter.startServer();

await run([controller], { telemetry: { meterProvider: new MeterProvider({ readers: [exporter] }) } });
