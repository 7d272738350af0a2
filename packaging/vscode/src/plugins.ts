// Whether there is a plugin, so that no process is started in other projects.

import { type TextDocument, type Uri, workspace } from "vscode";

const LIKELY_MANIFESTS = "{**/*[pP]lugin*.json,**/appPackage/**/*.json}";
const NEVER_ENTERED = "**/node_modules/**";
const MOST_FILES_READ = 200;

function hasTheWordsOfAManifest(text: string): boolean {
  return /"schema_version"\s*:/.test(text) && /"(functions|runtimes|name_for_human)"\s*:/.test(text);
}

export function isManifest(document: TextDocument): boolean {
  const isJson = document.uri.scheme === "file" && /\.json$/i.test(document.uri.path);
  return isJson && hasTheWordsOfAManifest(document.getText());
}

export async function hasAPlugin(): Promise<boolean> {
  const configs = await workspace.findFiles("**/citecheck.json", NEVER_ENTERED, 1);
  if (configs.length > 0 || workspace.textDocuments.some(isManifest)) {
    return true;
  }
  for (const file of await workspace.findFiles(LIKELY_MANIFESTS, NEVER_ENTERED, MOST_FILES_READ)) {
    if (hasTheWordsOfAManifest(await read(file))) {
      return true;
    }
  }
  return false;
}

/** Whether a file that has appeared on disk is a config or a likely manifest. */
export async function isOfAPlugin(file: Uri): Promise<boolean> {
  if (file.path.includes("/node_modules/")) {
    return false;
  }
  const isLikely = /plugin[^/]*$|\/appPackage\//i.test(file.path);
  return file.path.endsWith("/citecheck.json") || (isLikely && hasTheWordsOfAManifest(await read(file)));
}

async function read(file: Uri): Promise<string> {
  try {
    return Buffer.from(await workspace.fs.readFile(file)).toString();
  } catch {
    // A file that cannot be read is no sign of a plugin.
    return "";
  }
}
