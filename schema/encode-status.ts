import { isPlainObject, toJson } from "./json.js";
import { formatPath, type Problem, SchemaError } from "./problem.js";
import type { Resource, Schema } from "./resource.js";
import { encode, noFindings } from "./zod/encode.js";
import { parse, UNKNOWN_FIELD } from "./zod/parse.js";

const ROOT = ["status"];

/**
 * A status as wire JSON, with no default filled in that was left out. With `over`, a status that is wire JSON already,
 * the given top-level fields are laid over it and the whole is checked. A kind without schemas is only checked to be
 * JSON.
 *
 * @throws SchemaError naming each field that fails its schema or is not in it.
 */
export function encodeStatus(
  resource: Resource,
  status: unknown,
  over?: Record<string, unknown>,
): Record<string, unknown> {
  const refusal = (problems: Problem[]): SchemaError =>
    new SchemaError(`The status of ${resource.kind} is not valid`, problems);
  const whole = (message: string): SchemaError => refusal([{ path: "status", message }]);
  const schema = resource.definition?.status;
  if (resource.definition !== undefined && schema === undefined) {
    throw whole("the resource has no status. Give defineResource a status schema.");
  }

  const { encoded, unknown, problems } = encodeFields(schema, status, over);
  const notJson: Problem[] = [];
  const fields = toJson(encoded, ROOT, notJson);
  if (!isPlainObject(fields)) throw problems.length > 0 ? refusal(problems) : whole("must be a plain object.");
  const wire = { ...over, ...fields };
  const parsed = schema === undefined ? undefined : parse(schema, wire, ROOT);

  // One mistake fails each later step too, and the earliest says it best.
  for (const later of [notJson, parsed?.ok === false ? parsed.problems : []]) {
    const earlier = problems.map(({ path }) => path);
    problems.push(...later.filter(({ path }) => !earlier.some((other) => isWithin(path, other) || isWithin(other, path))));
  }
  if (unknown.length > 0 || problems.length > 0) throw refusal([...unknown, ...problems]);
  return wire;
}

function encodeFields(
  schema: Schema | undefined,
  status: unknown,
  over: Record<string, unknown> | undefined,
): { encoded: unknown; unknown: Problem[]; problems: Problem[] } {
  const found = noFindings();
  const encoded = schema === undefined ? status : encode(schema, status, ROOT, found);
  const unknown = found.unknown.map((path) => ({ path: formatPath(path), message: UNKNOWN_FIELD }));
  return { encoded, unknown, problems: found.problems };
}

function isWithin(inner: string, outer: string): boolean {
  return inner === outer || inner.startsWith(`${outer}.`) || inner.startsWith(`${outer}[`);
}
