// The language server's process.

import { EventEmitter, type Uri, window } from "vscode";
import { LanguageClient, RevealOutputChannelOn } from "vscode-languageclient/node";

import { findBinary } from "./binary";

// A recording with another extension is checked too, but only as it is saved.
const FILES = "**/*.{json,jsonl,yaml,yml,sse,http,txt}";

interface Page {
  html: string;
  isOfAPlugin: boolean;
}

export class Server {
  private readonly checked = new EventEmitter<void>();
  /** It fires after each check, once a preview has been asked for. */
  readonly onChecked = this.checked.event;
  /** It resolves to nothing if the binary could not be started. */
  private client: Promise<LanguageClient | undefined> | undefined;

  constructor(private readonly extensionFolder: string) {}

  get isWanted(): boolean {
    return this.client !== undefined;
  }

  start(): Promise<LanguageClient | undefined> {
    this.client ??= this.launch();
    return this.client;
  }

  async restart(): Promise<void> {
    // Each restart waits for the one before, so that no process is left behind.
    this.client = this.stop().then(() => this.launch());
    await this.client;
    this.checked.fire();
  }

  async stop(): Promise<void> {
    const client = await this.client;
    if (client?.isRunning()) {
      await client.dispose();
    }
  }

  async preview(file: Uri): Promise<Page | undefined> {
    const client = await this.start();
    const page = await client?.sendRequest<Page | null>("citecheck/preview", {
      textDocument: { uri: file.toString() },
    });
    return page ?? undefined;
  }

  private async launch(): Promise<LanguageClient | undefined> {
    const command = findBinary(this.extensionFolder);
    const client = new LanguageClient(
      "citecheck",
      // Windows looks for a bare name in the working folder first, so that is never the workspace.
      { command, args: ["--lsp"], options: { cwd: this.extensionFolder } },
      {
        documentSelector: [{ scheme: "file", pattern: FILES }],
        revealOutputChannelOn: RevealOutputChannelOn.Never,
      },
    );
    client.onNotification("citecheck/checked", () => {
      this.checked.fire();
    });
    try {
      await client.start();
      return client;
    } catch {
      void window.showErrorMessage(`Cannot start ${command}. Set citecheck.path to the binary.`);
      return undefined;
    }
  }
}
