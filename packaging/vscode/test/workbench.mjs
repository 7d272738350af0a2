// VS Code in a browser: code-server on 127.0.0.1 with the extension installed, and Chromium.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { env, kill } from "node:process";
import { createInterface } from "node:readline";
import { URL } from "node:url";

import { chromium } from "playwright-core";

const PATIENCE_MILLISECONDS = 30_000;
const SETTINGS = {
  "breadcrumbs.enabled": false,
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "editor.wordBasedSuggestions": "off",
  "extensions.autoCheckUpdates": false,
  "files.autoSave": "off",
  "json.schemaDownload.enable": false,
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

/** Runs `test` with a function that opens a folder. No folder is trusted. */
export async function withWorkbench(home, vsix, test) {
  const flags = ["--user-data-dir", home, "--config", join(home, "config.yaml")];
  mkdirSync(join(home, "User"), { recursive: true });
  writeFileSync(join(home, "User", "settings.json"), JSON.stringify(SETTINGS));
  // An empty gallery keeps code-server from asking a marketplace.
  const options = { env: { ...env, EXTENSIONS_GALLERY: "{}" }, stdio: ["ignore", "pipe", "inherit"] };
  execFileSync("code-server", [...flags, "--install-extension", vsix], options);
  flags.push("--bind-addr", "127.0.0.1:0", "--auth", "none");
  flags.push("--disable-telemetry", "--disable-update-check", "--disable-proxy");
  // Its extension host outlives it and holds the pipe, so they get a process group to end together.
  const server = spawn("code-server", flags, { ...options, detached: true });
  const exit = once(server, "exit");
  let browser;
  try {
    const address = await addressOf(server);
    browser = await chromium.launch({
      executablePath: env.CHROMIUM ?? "/usr/bin/chromium",
      args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"],
    });
    await test((folder) => open(browser, address, folder));
  } finally {
    await browser?.close();
    kill(-server.pid, "SIGKILL");
    server.stdout.destroy();
    await exit;
  }
}

async function addressOf(server) {
  for await (const line of createInterface(server.stdout)) {
    const address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(line)?.[1];
    if (address) {
      return address;
    }
  }
  throw new Error("code-server ended before it listened");
}

async function open(browser, address, folder) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  page.setDefaultTimeout(PATIENCE_MILLISECONDS);
  await page.route(
    (url) => url.origin !== address,
    (route) => route.abort(),
  );
  const url = new URL(address);
  url.searchParams.set("folder", folder);
  await page.goto(url.href);
  return page;
}
