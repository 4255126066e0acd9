import { channel } from "node:diagnostics_channel";

/** Lets the `kubezod` command stop a module that it only means to read, whichever copy of the package that one uses. */
export function announceStart(): void {
  channel("kubezod:start").publish(undefined);
}
