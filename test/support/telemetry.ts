import { context } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { CompositePropagator, W3CBaggagePropagator, W3CTraceContextPropagator } from "@opentelemetry/core";
import {
  AggregationTemporality,
  InMemoryMetricExporter,
  MeterProvider,
  PeriodicExportingMetricReader,
} from "@opentelemetry/sdk-metrics";
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { onTestFinished } from "vitest";

/** An SDK that keeps what it is given, for `start({ telemetry })`. */
export function inMemoryTelemetry({ contextManager = true } = {}) {
  const spanExporter = new InMemorySpanExporter();
  const metricExporter = new InMemoryMetricExporter(AggregationTemporality.CUMULATIVE);
  const reader = new PeriodicExportingMetricReader({ exporter: metricExporter, exportIntervalMillis: 2 ** 30 });
  const telemetry = {
    tracerProvider: new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(spanExporter)] }),
    meterProvider: new MeterProvider({ readers: [reader] }),
    propagator: new CompositePropagator({ propagators: [new W3CTraceContextPropagator(), new W3CBaggagePropagator()] }),
  };
  if (contextManager) context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
  onTestFinished(() => {
    context.disable();
    return reader.shutdown();
  });

  const spans = () => spanExporter.getFinishedSpans();
  return {
    telemetry,
    spans,
    passSpans: () => spans().filter(({ name }) => name.startsWith("reconcile ")),
    under: (parent) => spans().filter((span) => span.parentSpanContext?.spanId === parent.spanContext().spanId),
    events: (name) => spans().flatMap(({ events }) => events.filter((event) => event.name === name)),
    /** The metrics as they are now, by name. */
    async metrics() {
      await reader.forceFlush();
      const [scope] = metricExporter
        .getMetrics()
        .at(-1)
        .scopeMetrics.filter(({ scope }) => scope.name === "kubezod");
      return Object.fromEntries(scope.metrics.map((metric) => [metric.descriptor.name, metric]));
    },
  };
}
