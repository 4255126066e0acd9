import type { Command } from "commander";

/** Adds `kubezod diff`. */
export function registerDiff(program: Command): void {
  program
    .command("diff")
    .summary("say which changes to CRDs are breaking")
    .description(
      "Says which changes would break stored objects or clients. Exits with 1 if any would, and 0 if all are safe.",
    )
    .argument("<old>", "a YAML or JSON file of CRDs, a folder of them, - for stdin, or a module that exports resources")
    .argument("<new>", "the same")
    .action(async (before: string, after: string) => {
      const { runDiff } = await import("./run-diff.js");
      await runDiff(before, after);
    });
}
