/** A claim, which holds if nothing speaks against it. */
export interface Verdict {
  readonly claim: string;
  readonly violations: readonly string[];
}

export function seconds(milliseconds: number): string {
  return `${(milliseconds / 1000).toFixed(1)} s`;
}
