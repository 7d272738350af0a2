// The page of citations beside the editor.

import { type Uri, ViewColumn, type WebviewPanel, window } from "vscode";

import type { Server } from "./server";

/** Keystrokes that come closer than this share one redrawing. */
const PAUSE_MILLISECONDS = 150;
const NO_PAGE = `<!DOCTYPE html>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'">
<p>There is nothing to preview. Open a plugin manifest, or see the Problems view.</p>`;

export class Preview {
  private panel: WebviewPanel | undefined;
  private file: Uri | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly server: Server) {}

  open(file: Uri): void {
    const place = { viewColumn: ViewColumn.Beside, preserveFocus: true };
    if (this.panel) {
      this.panel.reveal(undefined, true);
    } else {
      // The page shows a server's data, so it gets no script and no file.
      const rights = { enableScripts: false, localResourceRoots: [] };
      this.panel = window.createWebviewPanel("citecheck.preview", "Citations", place, rights);
      this.panel.onDidDispose(() => (this.panel = undefined));
    }
    this.show(file);
  }

  /** Turns to the plugin that a file belongs to. Any other file leaves the preview as it is. */
  async follow(file: Uri): Promise<void> {
    const page = this.panel && (await this.server.preview(file).catch(() => undefined));
    if (page?.isOfAPlugin) {
      this.show(file);
    }
  }

  private show(file: Uri): void {
    this.file = file;
    this.refresh();
  }

  refresh(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.draw(), PAUSE_MILLISECONDS);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.panel?.dispose();
  }

  private async draw(): Promise<void> {
    const { panel, file } = this;
    if (!panel || !file) {
      return;
    }
    // A request fails while the server restarts, and the restart asks for the page again.
    const page = await this.server.preview(file).catch(() => undefined);
    if (panel === this.panel && file === this.file) {
      panel.webview.html = page?.html ?? NO_PAGE;
    }
  }
}
