/**
 * The program of the process that owns a sandbox, as text so that it runs the same from source, from a build and from
 * a bundle. It makes the folder and starts the programs itself, so there is no moment at which either exists without
 * its knowing. When its channel to the parent closes, for whatever reason, it kills the programs and removes the folder.
 */
export const watchdogProgram = `
const { spawn } = require("node:child_process");
const fs = require("node:fs");
const folder = process.argv[1];
const running = new Map();
let ending = false;
const tell = (message) => process.connected && process.send(message, () => {});
const kill = (child) => {
  try { process.kill(-child.pid, "SIGKILL"); } catch { child.kill("SIGKILL"); }
};
const finish = () => {
  if (!ending || running.size > 0) return;
  fs.rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
  process.exit(0);
};
const end = () => {
  ending = true;
  running.forEach(kill);
  finish();
};
const start = ({ id, command, args, env, log }) => {
  const ended = (how) => {
    running.delete(id);
    tell({ id, ended: how });
    finish();
  };
  try {
    const output = fs.openSync(log, "w");
    const child = spawn(command, args, { env, cwd: folder, detached: true, stdio: ["ignore", output, output] });
    fs.closeSync(output);
    running.set(id, child);
    child.on("error", (error) => ended("could not be started: " + error.message));
    child.on("exit", (code, signal) => ended(signal ? "was ended by " + signal : "exited with " + code));
    tell({ id, pid: child.pid });
  } catch (error) {
    ended("could not be started: " + error.message);
  }
};
try {
  fs.mkdirSync(folder, { mode: 0o700 });
  for (const event of ["disconnect", "SIGTERM", "SIGINT", "SIGHUP"]) process.on(event, end);
  process.on("message", (message) => {
    if (ending) return;
    if (message.command) start(message);
    else if (running.has(message.id)) kill(running.get(message.id));
  });
  if (process.connected) tell({ id: 0, pid: process.pid });
  else end();
} catch (error) {
  tell({ id: 0, ended: error.code });
}
`;
