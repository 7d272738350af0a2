import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { isUint8Array } from "node:util/types";

import { binaryPath } from "./binary.js";
import type { Report } from "./report.js";

export interface CheckOptions {
  /** The path of a manifest, a built zip or a folder. Without it, citations are inferred. */
  manifest?: string | URL;
  /** The function that gave the response. Without it, citecheck takes the one that fits best. */
  function?: string;
  /** What the tool returned: a value to send as JSON, or the text or bytes of a capture. */
  response: object | string;
}

/**
 * Predicts the citations of one response. Findings are part of the report, so the promise rejects
 * only when citecheck could not check, as for a missing manifest or an unknown function.
 */
export async function check(options: CheckOptions): Promise<Report> {
  const input = serialize(options.response);
  const binary = spawn(binaryPath(), commandLine(options), { windowsHide: true });
  // A binary that refuses its arguments closes the pipe unread, and standard error says why.
  binary.stdin.on("error", () => undefined).end(input);
  const [report, failure] = await Promise.all([
    text(binary.stdout),
    text(binary.stderr),
    once(binary, "close"),
  ]);
  if (binary.exitCode === 0 || binary.exitCode === 1) return JSON.parse(report) as Report;
  const ending = binary.signalCode ?? `status ${String(binary.exitCode)}`;
  throw new Error(failure.trim() || `citecheck ended with ${ending}`);
}

function commandLine({ manifest, function: name }: CheckOptions): string[] {
  const flags = ["--format=json", "--color=never"];
  if (name !== undefined) flags.push(`--function=${name}`);
  if (manifest === undefined) return [...flags, "-"];
  return [...flags, "--", manifest instanceof URL ? fileURLToPath(manifest) : manifest, "-"];
}

function serialize(response: CheckOptions["response"]): string | Uint8Array {
  const isCapture = typeof response === "string" || isUint8Array(response);
  return isCapture ? response : JSON.stringify(response);
}
