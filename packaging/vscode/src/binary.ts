// Which binary to start.

import { existsSync } from "node:fs";
import * as path from "node:path";
import { workspace } from "vscode";

const NAME = process.platform === "win32" ? "citecheck.exe" : "citecheck";

export function findBinary(extensionFolder: string): string {
  const bundled = path.join(extensionFolder, "bin", NAME);
  return configured() ?? (existsSync(bundled) ? bundled : NAME);
}

function configured(): string | undefined {
  // VS Code withholds an untrusted workspace's own value, as `restrictedConfigurations` asks.
  const written = workspace.getConfiguration("citecheck").get("path", "").trim();
  if (written === "") {
    return undefined;
  }
  if (path.isAbsolute(written) || path.basename(written) === written) {
    return written;
  }
  // Even the user's own relative path leads to a file that the workspace supplies.
  const folder = workspace.workspaceFolders?.[0];
  return folder && workspace.isTrusted ? path.resolve(folder.uri.fsPath, written) : undefined;
}
