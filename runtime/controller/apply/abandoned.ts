import { isPlainObject } from "../../../schema/json.js";
import { pointerStep } from "./emptied.js";
import { below, type Owners, ownedItems, stepsOf } from "./fields.js";

/**
 * JSON pointers to the maps and lists that `desired` leaves out, whose contents are ours alone, but which someone else
 * made. The server would keep such a value for them and turn it to null, which a custom resource refuses.
 */
export function findAbandoned(desired: unknown, live: unknown, owners: Owners): string[] {
  if (!isPlainObject(live) || owners.others.length === 0) return [];
  const kept = isPlainObject(desired) ? desired : {};
  return stepsOf(owners.ours).flatMap((step) => {
    const name = step.slice(2);
    const inside = below(owners, step);
    if (live[name] === undefined || inside.others.length === 0) return [];
    if (!Object.hasOwn(kept, name) && isOursAlone(live[name], inside)) return pointerStep(name);
    return findAbandoned(kept[name], live[name], inside).map((pointer) => pointerStep(name) + pointer);
  });
}

function isOursAlone(value: unknown, owners: Owners): boolean {
  if (owners.ours === undefined) return false;
  if (stepsOf(owners.ours).length === 0) return owners.others.length === 0;
  if (isPlainObject(value)) {
    return Object.keys(value).every((name) => isOursAlone(value[name], below(owners, `f:${name}`)));
  }
  if (!Array.isArray(value)) return false;
  const items = ownedItems(value, owners.ours);
  return (
    items.length === value.length && items.every(({ index, step }) => isOursAlone(value[index], below(owners, step)))
  );
}
