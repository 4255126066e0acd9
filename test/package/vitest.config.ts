import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

/** The checks of the package as users get it. They install from the registry, so `npm test` leaves them out. */
export default defineConfig({
  root: fileURLToPath(new URL("../..", import.meta.url)),
  test: {
    include: ["test/package/*.check.ts"],
    globalSetup: "test/package/pack.ts",
    testTimeout: 900_000,
    hookTimeout: 900_000,
    maxWorkers: 2,
    expect: { poll: { timeout: 60_000, interval: 50 }, requireAssertions: true },
  },
});
