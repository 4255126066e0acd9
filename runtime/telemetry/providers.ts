import {
  type Meter,
  type MeterProvider,
  metrics,
  type TextMapPropagator,
  type Tracer,
  type TracerProvider,
  trace,
} from "@opentelemetry/api";

/** Where traces and metrics go. kubezod never registers a provider. */
export interface TelemetryOptions {
  /** Default: the registered one. */
  tracerProvider?: TracerProvider | undefined;
  /** Default: the registered one. */
  meterProvider?: MeterProvider | undefined;
  /** Writes `traceparent` and `baggage` on requests. Default: the registered one. */
  propagator?: TextMapPropagator | undefined;
}

const SCOPE = "kubezod";

/** Histogram bounds, in seconds. */
export const DURATION_BOUNDS = [0.005, 0.01, 0.025, 0.05, 0.075, 0.1, 0.25, 0.5, 0.75, 1, 2.5, 5, 7.5, 10];

export function tracerOf(options: TelemetryOptions | undefined): Tracer {
  return (options?.tracerProvider ?? trace.getTracerProvider()).getTracer(SCOPE);
}

/** Unlike a tracer, a meter that is taken before an SDK is registered stays a no-op. */
export function meterOf(options: TelemetryOptions | undefined): Meter {
  return (options?.meterProvider ?? metrics.getMeterProvider()).getMeter(SCOPE);
}
