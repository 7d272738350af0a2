// The part of the renderer test that runs in the browser, on a page of `--html`.

/** `cards` has the expanded card of each citation on the page. */
export async function compareAll(cards) {
  const { AdaptiveCards, markdownit } = window;
  // A TextBlock knows only this part of Markdown.
  const markdown = markdownit("zero").enable(["emphasis", "link", "list", "escape", "entity", "newline"]);
  AdaptiveCards.AdaptiveCard.onProcessMarkdown = (text, result) => {
    result.outputHtml = markdown.render(text);
    result.didProcess = true;
  };
  // Copilot has this action, and the npm renderer lacks it.
  AdaptiveCards.GlobalRegistry.actions.register("Action.OpenUrlDialog", AdaptiveCards.OpenUrlAction);
  // The page shows every button, where the renderer would put some into a menu.
  AdaptiveCards.defaultHostConfig.actions.maxActions = 100;

  const render = (json, width) => {
    const card = new AdaptiveCards.AdaptiveCard();
    card.hostConfig = AdaptiveCards.defaultHostConfig;
    card.parse({ ...json, version: "1.6" });
    // A shadow root keeps the page's own styles away from the renderer's card.
    const host = document.body.appendChild(document.createElement("div"));
    host.style.cssText = `all: initial; display: block; width: ${width}px`;
    const root = host.attachShadow({ mode: "open" }).appendChild(document.createElement("div"));
    root.append(card.render() ?? "");
    return root;
  };

  const isCut = (element, card) => {
    for (let box = element; box !== card; box = box.parentElement) {
      const hides = getComputedStyle(box).overflow !== "visible";
      if (hides && (box.scrollWidth > box.clientWidth + 2 || box.scrollHeight > box.clientHeight + 4)) {
        return true;
      }
    }
    return false;
  };

  /** Each character that a reader sees, with whether its text is cut. Our labelled boxes stand for what is not drawn. */
  const charactersOf = (card) => {
    const characters = [];
    const visit = (node) => {
      const element = node.nodeType === Node.TEXT_NODE ? node.parentElement : node;
      if (!element.checkVisibility() || element.matches(".other")) {
        return;
      }
      let text = node.nodeType === Node.TEXT_NODE ? node.data : undefined;
      if (element.matches("select")) {
        text = element.selectedOptions[0]?.text ?? "";
      } else if (element.matches("textarea, input:not([type=radio], [type=checkbox])")) {
        text = element.value || element.placeholder;
      }
      if (text === undefined) {
        return node.childNodes.forEach(visit);
      }
      const cut = isCut(element, card);
      characters.push(...[...text.replace(/\s/g, "")].map((character) => ({ character, cut })));
    };
    visit(card);
    return characters;
  };

  const widthsOf = (card, selector) =>
    [...card.querySelectorAll(selector)].filter((it) => it.checkVisibility()).map((it) => it.getBoundingClientRect().width);

  const flyouts = [...document.querySelectorAll(".flyout")];
  const pairs = cards.flatMap((json, index) => {
    const ours = flyouts[index].querySelector(".card");
    return json && ours ? [{ json, ours, theirs: render(json, ours.clientWidth) }] : [];
  });
  const pictures = pairs.flatMap(({ theirs }) => [...theirs.querySelectorAll("img")]);
  await Promise.allSettled(pictures.map((picture) => picture.decode()));

  const outcome = { cards: pairs.length, columns: 0, differences: [] };
  for (const { json, ours, theirs } of pairs) {
    const differs = (what) => outcome.differences.push(`${what}\n  in ${JSON.stringify(json).slice(0, 600)}`);
    const [drawn, rendered] = [ours, theirs].map(charactersOf);
    const spell = (characters) => characters.map((it) => it.character).join("");
    if (spell(drawn) !== spell(rendered)) {
      differs(`the texts are\n  ${spell(drawn)}\n  and not\n  ${spell(rendered)}`);
    } else if (drawn.some((it, index) => it.cut && !rendered[index].cut)) {
      differs(`this text is cut: ${spell(drawn.filter((it, index) => it.cut && !rendered[index].cut))}`);
    }
    const widths = widthsOf(ours, ".column, .cell");
    const wanted = widthsOf(theirs, ".ac-columnSet > .ac-container, [role=row] > .ac-container");
    outcome.columns += wanted.length;
    const isClose = (width, index) => Math.abs(width - wanted[index]) <= Math.max(1, wanted[index] / 10);
    if (widths.length !== wanted.length || !widths.every(isClose)) {
      differs(`the columns are ${widths.map(Math.round)} wide, and not ${wanted.map(Math.round)}`);
    }
    if (ours.clientWidth < 400 || ours.clientWidth > 480) {
      differs(`the card is ${ours.clientWidth} pixels wide`);
    }
  }
  return outcome;
}
