// `node renderer.mjs CITECHECK FOLDER...` draws each card under the folders with the npm package
// adaptivecards and with `--html`, at one width in Chromium, and fails where the two differ.

import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

import { chromium } from "playwright-core";

import { compareAll } from "./comparison.mjs";

const CARDS_ON_A_PAGE = 100;
const PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="120" height="160"/>';
const [binary, ...folders] = process.argv.slice(2).map((path) => resolve(path));

/** Gives the expanded cards of a run. */
function cardsOfARun(cwd, ...flags) {
  const options = { cwd, input: "", encoding: "utf8", maxBuffer: 1 << 28 };
  const report = JSON.parse(spawnSync(binary, [...flags, "--format=json"], options).stdout);
  return report.previews.flatMap((preview) => preview.citations.map((citation) => citation.card));
}

/** A template counts too, with the text of each binding in its place, since not every one has data. */
function templatesIn(file) {
  const templates = [];
  const fill = (key, value) => {
    if (value?.type === "AdaptiveCard") {
      templates.push(value);
    }
    if (typeof value !== "string" || !value.includes("${")) {
      return value;
    }
    const text = key === "url" ? "https://example.org/a" : value.replaceAll("${", "").replaceAll("}", "");
    return key.startsWith("$") ? undefined : text;
  };
  try {
    JSON.parse(readFileSync(file, "utf8"), fill);
  } catch {
    // Some fixtures are broken on purpose.
  }
  return templates;
}

function cardsUnder(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile() && entry.name.endsWith(".json"));
  const templates = files.flatMap((file) => templatesIn(join(file.parentPath, file.name)));
  return [...templates, ...cardsOfARun(folder, "--sample")];
}

/** Each item brings its own card, so that one run draws them all. */
function draw(cards, folder) {
  const properties = { title: "$.title", url: "$.url", template_selector: "$.card" };
  const capabilities = { response_semantics: { data_path: "$", properties } };
  const manifest = { schema_version: "v2.4", functions: [{ name: "search", capabilities }] };
  const items = cards.map((card, number) => ({ title: "A card", url: `https://example.org/${number}`, card }));
  writeFileSync(join(folder, "plugin.json"), JSON.stringify(manifest));
  writeFileSync(join(folder, "search.json"), JSON.stringify(items));
  const expanded = cardsOfARun(folder, "plugin.json", "search.json", "--html=page.html");
  return { html: readFileSync(join(folder, "page.html"), "utf8"), expanded };
}

async function compare(browser, { html, expanded }) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, bypassCSP: true, timezoneId: "UTC" });
  await page.route("**/*", (route) => route.fulfill({ contentType: "image/svg+xml", body: PICTURE }));
  await page.setContent(html);
  const { resolve: find } = createRequire(import.meta.url);
  await page.addScriptTag({ path: find("adaptivecards/dist/adaptivecards.min.js") });
  await page.addScriptTag({ path: find("markdown-it/browser") });
  const outcome = await page.evaluate(compareAll, expanded);
  await page.close();
  return outcome;
}

const texts = new Set(folders.flatMap(cardsUnder).filter(Boolean).map((card) => JSON.stringify(card)));
const cards = [...texts].map((text) => JSON.parse(text));
const scratch = mkdtempSync(join(tmpdir(), "citecheck-"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
  args: ["--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server"],
});
const totals = { cards: 0, columns: 0, differences: [] };
try {
  for (let start = 0; start < cards.length; start += CARDS_ON_A_PAGE) {
    const outcome = await compare(browser, draw(cards.slice(start, start + CARDS_ON_A_PAGE), scratch));
    totals.cards += outcome.cards;
    totals.columns += outcome.columns;
    totals.differences.push(...outcome.differences);
  }
} finally {
  await browser.close();
  rmSync(scratch, { recursive: true });
}
totals.differences.forEach((difference) => console.log(difference));
console.log(`${totals.cards} cards with ${totals.columns} columns compared, ${totals.differences.length} differences`);
process.exitCode = totals.cards > 0 && totals.differences.length === 0 ? 0 : 1;
