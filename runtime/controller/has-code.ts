import { ApiError } from "../client/api-error.js";

/** Whether the API server answered with one of these HTTP codes. */
export function hasCode(error: unknown, ...codes: number[]): boolean {
  return error instanceof ApiError && codes.includes(error.code);
}
