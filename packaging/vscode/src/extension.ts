// Starts the server once there is a plugin, and wires the commands.

import { type ExtensionContext, type TextDocument, type Uri, commands, window, workspace } from "vscode";

import { hasAPlugin, isManifest, isOfAPlugin } from "./plugins";
import { Preview } from "./preview";
import { Server } from "./server";

let running: Server | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const server = new Server(context.extensionPath);
  const preview = new Preview(server);
  running = server;

  const startForAPlugin = async () => {
    if (!server.isWanted && (await hasAPlugin())) {
      await server.start();
    }
  };
  const startForAManifest = (document: TextDocument) => {
    if (!server.isWanted && isManifest(document)) {
      void server.start();
    }
  };
  const startForAFile = async (file: Uri) => {
    if (!server.isWanted && (await isOfAPlugin(file))) {
      await server.start();
    }
  };
  const files = workspace.createFileSystemWatcher("**/*.json");
  const restartIfWanted = () => {
    if (server.isWanted) {
      void server.restart();
    }
  };
  const followTheEditor = () => {
    const document = window.activeTextEditor?.document;
    const isShown = document !== undefined && isManifest(document);
    void commands.executeCommand("setContext", "citecheck.isManifest", isShown);
    if (document?.uri.scheme === "file") {
      void preview.follow(document.uri);
    }
  };
  const openThePreview = (file: Uri | undefined = window.activeTextEditor?.document.uri) => {
    if (file) {
      preview.open(file);
    } else {
      void window.showInformationMessage("Open a plugin manifest to preview its citations.");
    }
  };

  context.subscriptions.push(
    preview,
    files,
    files.onDidCreate(startForAFile),
    files.onDidChange(startForAFile),
    commands.registerCommand("citecheck.preview", openThePreview),
    commands.registerCommand("citecheck.restart", () => server.restart()),
    server.onChecked(() => {
      preview.refresh();
    }),
    window.onDidChangeActiveTextEditor(followTheEditor),
    workspace.onDidOpenTextDocument(startForAManifest),
    workspace.onDidChangeTextDocument(({ document }) => {
      startForAManifest(document);
    }),
    workspace.onDidChangeWorkspaceFolders(startForAPlugin),
    workspace.onDidGrantWorkspaceTrust(restartIfWanted),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("citecheck.path")) {
        restartIfWanted();
      }
    }),
  );
  followTheEditor();
  await startForAPlugin();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
