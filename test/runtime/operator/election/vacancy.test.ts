import { expect, it } from "vitest";
import type { Lease, LeaseSpec } from "../../../../runtime/operator/election/lease.js";
import { Vacancy } from "../../../../runtime/operator/election/vacancy.js";

function lease(spec: LeaseSpec, uid = "1", resourceVersion = "1"): Lease {
  const metadata = { name: "lock", uid, resourceVersion, creationTimestamp: "" };
  return { apiVersion: "coordination.k8s.io/v1", kind: "Lease", metadata, spec };
}

const held = { holderIdentity: "a", leaseDurationSeconds: 60 };
const free = { holderIdentity: "", leaseDurationSeconds: 1 };

// One look a second, the first at 0, by a replica whose own duration is 15 s.
it.each<[string, (Lease | undefined)[], number]>([
  ["at once when it never existed", [undefined], 0],
  ["at once when it is released", [lease(held), lease(free)], 1_000],
  ["after the holder's own duration", [lease(held), lease(held)], 60_000],
  ["after our duration when the holder gives none", [lease({ holderIdentity: "a" })], 15_000],
  ["later with each renewal", [lease(held), lease({ ...held, renewTime: "x" })], 61_000],
  ["no later for a change to its metadata", [lease(held), lease(held, "1", "2")], 60_000],
  ["a whole duration after it is deleted", [lease(held), undefined, undefined], 61_000],
  ["a whole duration after a free one is deleted, as someone may have taken it", [lease(free), undefined], 16_000],
  ["a whole duration after it is replaced by an empty one", [lease(held), lease({}, "2")], 61_000],
  ["no sooner for an empty one after the deletion", [lease(held), undefined, lease({}, "2")], 61_000],
  [
    "at once when it is put back and then released",
    [lease(held), undefined, lease(held, "2"), lease(free, "2")],
    3_000,
  ],
])("a Lease is free %s", (_, looks, from) => {
  const vacancy = new Vacancy(15_000);
  for (const [second, seen] of looks.entries()) vacancy.observe(seen, second * 1_000);
  expect(vacancy.from).toBe(from);
});
