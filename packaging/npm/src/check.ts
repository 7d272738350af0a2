import { AssertionError } from "node:assert";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { isUint8Array } from "node:util/types";

import { binaryPath } from "./binary.js";
import type { FunctionVerdict, Report } from "./report.js";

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
 * only when citecheck could not check, for example when the manifest is missing.
 */
export async function check(options: CheckOptions): Promise<Report> {
  return JSON.parse(await run(["--format=json"], options)) as Report;
}

/**
 * Rejects unless the response gives clickable citations and no error, and its function is `proved`
 * or is accepted by `citecheck.json`, as at the release gate. The failure shows the text report.
 * That report, and the one that is returned, leave out the other functions of the manifest.
 */
export async function assertCited(options: CheckOptions): Promise<Report> {
  const flags = ["--focus", "--warn=unproved"];
  const report = JSON.parse(await run([...flags, "--format=json"], options)) as Report;
  const { functions, summary } = report;
  if (functions.length > 0 && functions.every(isCited) && summary.errors === 0) return report;
  const shown = await run(flags, options);
  const message = `The response does not prove that its citations work.\n\n${shown}`;
  throw new AssertionError({ message, stackStartFn: assertCited });
}

function isCited({ verdict, gate, clickable }: FunctionVerdict): boolean {
  return verdict === "proved" || (gate === "accepted" && clickable > 0);
}

async function run(flags: string[], options: CheckOptions): Promise<string> {
  const input = serialize(options.response);
  const binary = spawn(binaryPath(), [...flags, ...commandLine(options)], { windowsHide: true });
  // A binary that refuses its arguments closes the pipe unread, and standard error says why.
  binary.stdin.on("error", () => undefined).end(input);
  const [report, failure] = await Promise.all([
    text(binary.stdout),
    text(binary.stderr),
    once(binary, "close"),
  ]);
  if (binary.exitCode === 0 || binary.exitCode === 1) return report;
  const ending = binary.signalCode ?? `status ${String(binary.exitCode)}`;
  throw new Error(failure.trim() || `citecheck ended with ${ending}`);
}

function commandLine({ manifest, function: name }: CheckOptions): string[] {
  const flags = ["--color=never"];
  if (name !== undefined) flags.push(`--function=${name}`);
  if (manifest === undefined) return [...flags, "-"];
  return [...flags, "--", manifest instanceof URL ? fileURLToPath(manifest) : manifest, "-"];
}

function serialize(response: CheckOptions["response"]): string | Uint8Array {
  const isCapture = typeof response === "string" || isUint8Array(response);
  return isCapture ? response : JSON.stringify(response);
}
