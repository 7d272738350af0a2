// `npm test -- VSIX [FOLDER]` uses the packaged extension as an author would, and puts screenshots
// into FOLDER. It needs code-server on PATH and Chromium, and a package that bundles the binary.

import assert from "node:assert/strict";
import { log } from "node:console";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { argv } from "node:process";

import { withWorkbench } from "./workbench.mjs";

const [vsix, screenshots] = argv.slice(2);
assert(vsix, "usage: npm test -- VSIX [FOLDER]");

/** The project names a binary of its own, which leaves a trace if it is ever started. */
function writeProject(folder, trace) {
  cpSync(join(import.meta.dirname, "../../../fixtures/examples/editor"), folder, { recursive: true });
  const binary = join(folder, ".vscode", "own-binary");
  mkdirSync(join(folder, ".vscode"));
  writeFileSync(binary, `#!/bin/sh\ntouch '${trace}'\n`, { mode: 0o755 });
  writeFileSync(join(folder, ".vscode", "settings.json"), JSON.stringify({ "citecheck.path": binary }));
}

async function useTheExtension(page) {
  const { keyboard } = page;
  const editor = page.locator(".editor-instance .monaco-editor").first();
  const underline = editor.locator(".squiggly-error").first();
  const preview = page.frameLocator("iframe.webview").frameLocator("#active-frame");
  const passed = async (step) => {
    log(`passed: ${step}`);
    if (screenshots) {
      await page.screenshot({ path: join(screenshots, `${step}.png`) });
    }
  };

  await page.getByRole("treeitem", { name: "ai-plugin.json" }).click();
  await underline.waitFor();
  await page.getByRole("button", { name: "Open Citation Preview" }).click();
  await preview.getByText("0 of 2 citations clickable").waitFor();
  await keyboard.press("Control+B");
  await passed("underline");

  await editor.getByText('"$.link"').click();
  await keyboard.press("End");
  await keyboard.press("ArrowLeft");
  for (let left = ".link".length; left > 0; left--) {
    await keyboard.press("Backspace");
  }
  await keyboard.type(".");
  await page.locator(".suggest-widget .focused", { hasText: "$.html_url" }).waitFor();
  await preview.getByText("invalid-jsonpath").first().waitFor();
  await passed("completion");
  await keyboard.press("Enter");
  await preview.getByText("2 of 2 citations clickable").waitFor();
  await underline.waitFor({ state: "detached" });
  await passed("preview");

  await editor.getByText('"$.results"').dblclick();
  await keyboard.type("hits");
  await keyboard.press("Escape");
  await preview.getByText("data-path-no-match").first().waitFor();
  await keyboard.press("Control+.");
  await page.locator(".action-widget").getByText("$.results").waitFor();
  await passed("quick-fix");
  await keyboard.press("Enter");
  await preview.getByText("2 of 2 citations clickable").waitFor();

  await editor.getByText('"search"').hover();
  await page.locator(".monaco-hover").getByText("is proved").waitFor();
  await passed("hover");
}

/** Two plugins, of which one has a card in a file, and no recording. */
function writeTwoPlugins(folder) {
  const fixtures = join(import.meta.dirname, "../../../fixtures");
  cpSync(join(fixtures, "cases/toolkit/sample-from-an-example"), folder, { recursive: true });
  const manifest = JSON.parse(readFileSync(join(folder, "ai-plugin.json"), "utf8"));
  manifest.functions[0].capabilities.response_semantics.static_template = { file: "card.json" };
  writeFileSync(join(folder, "card-plugin.json"), JSON.stringify(manifest, null, 2));
  const lines = Array.from({ length: 30 }, (_, number) => ({ type: "TextBlock", text: `Line ${number}` }));
  const body = [{ type: "TextBlock", text: "A card about ${title}" }, ...lines];
  writeFileSync(join(folder, "card.json"), JSON.stringify({ type: "AdaptiveCard", version: "1.5", body }, null, 2));
}

async function keepItsPlaceOverABrokenCard(page, preview) {
  const scrolled = () => preview.locator("body").evaluate((it) => Math.round(it.ownerDocument.defaultView.scrollY));
  await preview.locator("body").evaluate((it) => it.ownerDocument.defaultView.scrollTo(0, 500));
  await page.locator(".editor-instance").getByText('"version"').first().click();
  await page.keyboard.press("End");
  await page.keyboard.type("x");
  await preview.getByText("This is the last page that could be drawn").waitFor();
  await preview.getByText("A card about Bee keeping").waitFor();
  assert.equal(await scrolled(), 500);
  if (screenshots) {
    await page.screenshot({ path: join(screenshots, "broken-card.png") });
  }
  await page.keyboard.press("Backspace");
  await preview.getByText("This is the last page that could be drawn").waitFor({ state: "detached" });
  await preview.getByText("A card about Bee keeping").waitFor();
  assert.equal(await scrolled(), 500);
  log("passed: a broken card");
}

async function startForAManifestThatAppears(page, folder) {
  await page.getByRole("treeitem", { name: "notes.txt" }).waitFor();
  // The extension must be running before the manifest is there, and shows no sign of that.
  await page.waitForTimeout(8000);
  cpSync(join(import.meta.dirname, "../../../fixtures/examples/editor"), folder, { recursive: true });
  await page.getByRole("button", { name: /Errors: [1-9]/ }).waitFor();
  log("passed: a manifest that appears");
}

async function followACardInTheDark(page) {
  const preview = page.frameLocator("iframe.webview").frameLocator("#active-frame");
  await page.getByRole("treeitem", { name: "ai-plugin.json" }).click();
  await page.getByRole("button", { name: "Open Citation Preview" }).click();
  await preview.getByText("A sample, not a real response").waitFor();
  await page.getByRole("treeitem", { name: "card.json" }).click();
  await preview.getByText("A card about Bee keeping").waitFor();

  await keepItsPlaceOverABrokenCard(page, preview);

  await page.keyboard.press("F1");
  await page.keyboard.type("Toggle between Light/Dark Themes");
  await page.locator(".quick-input-list").getByText("Toggle between Light/Dark Themes").first().click();
  const body = preview.locator("body.vscode-dark");
  assert.equal(await body.evaluate((it) => it.ownerDocument.defaultView.getComputedStyle(it).colorScheme), "dark");
  log("passed: a card in the dark");
  if (screenshots) {
    await page.screenshot({ path: join(screenshots, "dark.png") });
  }
}

const scratch = mkdtempSync(join(tmpdir(), "citecheck-"));
const [project, trace] = [join(scratch, "handbook"), join(scratch, "trace")];
try {
  writeProject(project, trace);
  await withWorkbench(join(scratch, "home"), resolve(vsix), async (open) => {
    const page = await open(project);
    try {
      await useTheExtension(page);
    } catch (error) {
      if (screenshots) {
        await page.screenshot({ path: join(screenshots, "failure.png") });
      }
      throw error;
    }
    writeTwoPlugins(join(scratch, "library"));
    await followACardInTheDark(await open(join(scratch, "library")));
    const empty = join(scratch, "empty");
    mkdirSync(empty);
    writeFileSync(join(empty, "notes.txt"), "");
    await startForAManifestThatAppears(await open(empty), empty);
  });
  assert(!existsSync(trace), "the binary of an untrusted workspace was started");
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
