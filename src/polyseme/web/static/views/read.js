// Read: a text with each word's sense beneath it, and the alternatives of the chosen word.

import { remember } from "../address.js";
import { post } from "../api.js";
import { element, fill, forwards, isolated, spliced } from "../elements.js";
import * as parts from "../parts.js";

const WORDS_A_PAGE = 1000;
const CONTEXT = 12_000;
const LIKELY_SENSES = 5;
const STOPS = new Set(".,;:!?،؛؟");

export const controls = () =>
  element("textarea", { name: "text", rows: 2, dir: "auto", "data-live": true, "aria-label": "Text", placeholder: "Type or paste a text" });

export async function result({ text, at, lexicon }, about) {
  if (!text?.trim()) return welcome();
  const { words, warnings } = await post("tag", { text, lexicon });
  // A warning's later sentences name options of the command line.
  const doubts = [warnings.map((warning) => parts.problem(warning.split(/(?<=\.) /)[0])), (warnings.length > 0 || !words.length) && parts.otherLexicons(about)];
  if (!words.length) return [parts.note("The lexicon has no word of this text."), doubts];

  const letters = Array.from(text);
  const panel = element("aside.card.alternatives", { "aria-live": "polite" });
  const buttons = [];
  let chosen;

  function choose(place, isByUser) {
    buttons[chosen]?.setAttribute("tabindex", "-1");
    const button = buttons[(chosen = place)];
    button.tabIndex = 0;
    parts.press(button, article);
    if (isByUser) {
      panel.classList.add("asked");
      remember({ at: words[place].start });
    }
    const coming = alternatives(letters, words[place], lexicon, about).catch((error) => parts.problem(error.message));
    const close = element("button.close", { type: "button", "aria-label": "Close", onclick: dismiss }, "×");
    return coming.then((content) => place === chosen && fill(panel, close, content));
  }

  function dismiss() {
    panel.classList.remove("asked");
    buttons[chosen].focus();
  }

  function move(event) {
    if (event.key === "Escape") return dismiss();
    const step = forwards(event, event.target.parentElement) || { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const place = { Home: 0, End: buttons.length - 1 }[event.key] ?? chosen + step;
    if (!buttons[place] || event.altKey) return;
    event.preventDefault();
    buttons[place].focus();
    choose(place, true);
  }

  function passage(first) {
    const some = words.slice(first, first + WORDS_A_PAGE);
    const [start, end] = [first && some[0].start, words[first + WORDS_A_PAGE]?.start];
    // A comma or a stop stays with its word, which may be narrower than its label.
    const spans = some.map((word) => [word.start - start, word.end - start + STOPS.has(letters[word.end])]);
    const pieces = spliced(letters.slice(start, end).join(""), spans, (written, place) =>
      (buttons[first + place] = token(some[place], written, () => choose(first + place, true))));
    return paragraphs(pieces);
  }

  const article = element("div.annotated", { onkeydown: move });
  const firsts = words.map((_, place) => place).filter((place) => place % WORDS_A_PAGE === 0);
  const pages = parts.paged(article, firsts, 1, passage);
  const asked = words.findIndex((word) => String(word.start) === at);
  await choose(buttons[asked] ? asked : 0, false);
  const reading = parts.card(null, doubts, pages, legend(words));
  return element("div.columns", null, reading, panel);
}

function token(word, written, onclick) {
  const label = `${word.text}: ${word.synset}, ${parts.percent(word.confidence)}`;
  return element(`button.token.pos-${word.pos}`, { type: "button", tabindex: -1, "aria-label": label, "aria-pressed": "false", onclick },
    element("span.written", null, written),
    parts.bar(word.confidence),
    element("small", { dir: "auto" }, word.synset),
    element("small.confidence", null, parts.percent(word.confidence)));
}

/** Each paragraph has its own direction. */
function paragraphs(pieces) {
  const blocks = [[]];
  for (const piece of pieces) {
    const [first, ...others] = typeof piece === "string" ? piece.split(/\n\s*\n/) : [piece];
    blocks.at(-1).push(first);
    blocks.push(...others.map((other) => [other]));
  }
  return element("div", null, blocks.map((block) => element("p", { dir: "auto" }, block)));
}

function legend(words) {
  const used = Object.entries(parts.PARTS_OF_SPEECH).filter(([pos]) => words.some((word) => word.pos === pos));
  return element("p.legend", null,
    used.map(([pos, name]) => element(`span.key.pos-${pos}`, null, name)),
    element("bdi.total", null, `${parts.counted(words.length, "word")} tagged`));
}

/** The senses that the tagger weighed, and then those of other parts of speech. */
async function alternatives(letters, word, lexicon, about) {
  const offset = Math.max(0, word.start - CONTEXT);
  const text = letters.slice(offset, word.end + CONTEXT).join("");
  const span = { text, start: word.start - offset, end: word.end - offset, lexicon };
  const [weighed, all] = await Promise.all([post("alternatives", span), post("rank", span)]);
  const senses = [...weighed, ...all.filter((sense) => !weighed.some((other) => other.synset === sense.synset))];
  const lemma = parts.spaced(word.lemma);
  const row = (sense) =>
    element(`li.pos-${sense.pos}`, null,
      element("div.scored", null,
        parts.link("", "word", { word: parts.spaced(sense.lemma), sense: sense.synset }, parts.synsetName(sense.synset)),
        weighed.includes(sense)
          ? [parts.bar(sense.confidence), element("span.number", null, parts.percent(sense.confidence))]
          : element("small", null, parts.PARTS_OF_SPEECH[sense.pos])),
      element("p", null, sense.definition));
  return [
    element("h1", null, isolated(word.text)),
    parts.note(`${parts.counted(senses.length, "sense")} in the lexicon, likeliest here first`),
    parts.paged(element("ol"), senses, LIKELY_SENSES, row),
    element("p.chips", null,
      parts.link(".chip", "word", { word: lemma, sense: word.synset }, "Look it up"),
      about.index && parts.link(".chip", "search", { query: lemma }, "Search for it")),
  ];
}

const welcome = () =>
  parts.welcome("What does each word mean here?",
    "Paste a text to see every word’s sense, and how sure the tagger is. Choose a word for its other senses.",
    parts.examples("read", {
      "Two banks": { text: "She sat on the bank of the river and watched the boats drift past the old mill. Later she walked into town, where the bank had refused her a loan.", at: 15 },
      "Two plants": { text: "The plant employs four hundred workers and makes engines. Outside its gates, a thorny plant with yellow flowers has taken root.", at: 4 },
      "Phrases": { text: "The attorneys general looked up the case, gave up at noon and went out for ice cream.", at: 4 },
    }));
