/** This replica does not hold its controller's Lease, or can no longer be sure that it does, and so must not write. */
export class LeadershipLostError extends Error {
  override readonly name = "LeadershipLostError";
}
