/** Thrown at a point that a failure scenario aborts. The controller treats it as it would the real outage. */
export class InjectedError extends Error {
  override readonly name = "InjectedError";
  /** The point that was aborted, such as `kube:deployments.apps:patch`. */
  readonly point: string;

  constructor(point: string) {
    super(`injected fault at ${point}`);
    this.point = point;
  }
}
