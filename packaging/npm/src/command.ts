#!/usr/bin/env node
// The command `citecheck`: it hands its streams and signals to the binary, and ends as that does.

import { spawn } from "node:child_process";
import { constants } from "node:os";

import { binaryPath } from "./binary.js";

const COULD_NOT_CHECK = 2;
const SIGNALS: NodeJS.Signals[] =
  process.platform === "win32"
    ? ["SIGINT", "SIGBREAK", "SIGHUP"]
    : ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];

function start(): void {
  // Node listens before the binary starts, so that no signal can leave the binary running alone.
  for (const signal of SIGNALS) {
    process.on(signal, () => {
      // A Windows console tells the binary itself, and `kill` would cut its cleanup short.
      if (process.platform !== "win32") binary.kill(signal);
    });
  }
  const binary = spawn(binaryPath(), process.argv.slice(2), { stdio: "inherit" });
  binary.on("error", fail);
  binary.on("exit", (status, signal) => {
    if (signal) endBy(signal);
    else process.exitCode = status ?? COULD_NOT_CHECK;
  });
}

function endBy(signal: NodeJS.Signals): void {
  // Node survives a few signals, such as SIGPIPE. It then ends with the status that a shell reports.
  process.exitCode = 128 + constants.signals[signal];
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
}

function fail(error: unknown): void {
  console.error(`error: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = COULD_NOT_CHECK;
}

try {
  start();
} catch (error) {
  fail(error);
}
