import { expect, test } from "vitest";
import { ApiError } from "../../../runtime/client/api-error.js";
import { isTransient } from "../../../runtime/client/transient.js";

const api = (code: number, reason?: string, message = "refused") => new ApiError({ code, reason, message });
const coded = (code: string | number, message = "failed", more = {}) =>
  Object.assign(new Error(message), { code, ...more });

test.each<[string, unknown]>([
  ["a conflict", api(409, "Conflict")],
  ["429", api(429)],
  ["503", api(503)],
  ["504", api(504)],
  ["ServerTimeout", api(500, "ServerTimeout")],
  ["a webhook that is down", api(500, "InternalError", 'Internal error occurred: failed calling webhook "a.b": EOF')],
  ["etcd's throttling", api(500, undefined, "etcdserver: too many requests")],
  ["throttling over gRPC", api(500, undefined, "rpc error: code = ResourceExhausted desc = rate exceeded")],
  ["a refused connection", coded("ECONNREFUSED")],
  ["a reset connection", coded("ECONNRESET")],
  ["a timed-out connection", coded("ETIMEDOUT")],
  ["a cut connection", coded("EPIPE")],
  ["an abort", AbortSignal.abort().reason],
  ["REFUSED_STREAM", coded("ERR_HTTP2_STREAM_ERROR", "Stream closed with error code NGHTTP2_REFUSED_STREAM")],
  ["ENHANCE_YOUR_CALM", coded("ERR_HTTP2_STREAM_ERROR", "Stream closed with error code NGHTTP2_ENHANCE_YOUR_CALM")],
  ["ENHANCE_YOUR_CALM on a session", coded("ERR_HTTP2_SESSION_ERROR", "Session closed with error code 11")],
  ["gRPC UNAVAILABLE", coded(14)],
  ["gRPC RESOURCE_EXHAUSTED", coded(8)],
  ["a conflict from a generated class", coded(409, "HTTP-Code: 409", { body: '{"reason":"Conflict"}' })],
  ["one address of several", new AggregateError([coded("EACCES"), coded("ECONNREFUSED")])],
])("%s is transient, however deep in the cause chain", (_name, error) => {
  expect(isTransient(error)).toBe(true);
  expect(isTransient(new Error("outer", { cause: new Error("middle", { cause: error }) }))).toBe(true);
});

const cycle = new Error("round");
cycle.cause = cycle;

test.each<[string, unknown]>([
  ["AlreadyExists", api(409, "AlreadyExists")],
  ["AlreadyExists from a generated class", coded(409, "HTTP-Code: 409", { body: '{"reason":"AlreadyExists"}' })],
  ["403", api(403)],
  ["404", api(404)],
  ["422", api(422)],
  ["an unknown field in an apply", api(500, undefined, ".spec.sise: field not declared in schema")],
  ["a webhook's denial", api(400, undefined, 'admission webhook "a.b" denied the request')],
  ["an object too large", api(500, undefined, "rpc error: code = ResourceExhausted desc = message larger than max")],
  ["an untrusted certificate", coded("DEPTH_ZERO_SELF_SIGNED_CERT")],
  ["a DOMException whose code is gRPC's", new DOMException("gone", "NotFoundError")],
  ["a cause that is its own cause", cycle],
  ["a string", "ECONNRESET"],
  ["null", null],
])("%s is not transient", (_name, error) => {
  expect(isTransient(error)).toBe(false);
});
