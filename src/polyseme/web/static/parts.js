// The pieces that several views are made of.

import { address, currentState, currentView } from "./address.js";
import { element, fill, isolated, spliced } from "./elements.js";

export const PARTS_OF_SPEECH = { n: "noun", v: "verb", a: "adjective", r: "adverb", u: "other" };

export const spaced = (name) => name.replaceAll("_", " ");
export const percent = (share) => `${Math.round(100 * share)}%`;
export const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
export const headword = (synset) => (synset.lemmas.length ? spaced(synset.lemmas[0]) : synset.synset);

export const link = (selector, view, state, ...children) =>
  element(`a${selector}`, { href: address(view, state) }, children);

export const wordLink = (word, state) => link("", "word", { word, ...state }, isolated(word));

export const synsetLink = (synset, label = headword(synset)) =>
  link("", "word", { word: headword(synset), sense: synset.synset }, isolated(label));

export const synsetName = (name) =>
  element("code", { dir: "auto" }, name.split(/(?<=_)/).map((piece) => [piece, element("wbr")]));

export const listed = (items) => items.map((item, place) => [place > 0 && (document.dir === "rtl" ? "، " : ", "), item]);

export const bar = (share) =>
  element("span.bar", { "--share": Math.min(Math.max(share, 0), 1), "aria-hidden": "true" });

export const card = (title, ...children) =>
  element("section.card", null, title && element("h2", null, title), children);

export const note = (...children) => element("p.note", null, children);

export const problem = (message) => element("p.problem", { role: "alert" }, message);

/** Links to the same view in the other lexicons, for words that this one lacks. */
export function otherLexicons({ lexicon, lexicons }) {
  const state = currentState();
  return element("p.chips", null,
    lexicons.filter(({ name }) => name !== (state.lexicon ?? lexicon)).map(({ name, language }) =>
      link(".chip", currentView(), { ...state, lexicon: name }, `Try ${name} (${language})`)));
}

export const commands = (...lines) => element("pre", { dir: "ltr" }, lines.join("\n"));

export const marked = (text, spans) => spliced(text, spans, (piece) => element("mark", null, piece));

export const field = (name, label, placeholder) =>
  element("input", { name, placeholder, "aria-label": label, dir: "auto", autocomplete: "off", autocapitalize: "off" });

export const submit = (label) => element("button.primary", { type: "submit" }, label);

/** Radio buttons in a row. The first is the default. */
export const choice = (name, label, options) =>
  element("div.choice", { role: "radiogroup", "aria-label": label },
    Object.entries(options).map(([value, text]) =>
      element("label", null, element("input", { type: "radio", name, value }), text)));

/** What a view shows before it is asked anything. */
export const welcome = (title, text, ...children) =>
  element("div.welcome", null, element("h1", null, title), element("p", null, text), children);

/** Links to try, each a label and a state. They are English, so they open WordNet. */
export const examples = (view, states) =>
  element("p.chips", null,
    Object.entries(states).map(([label, state]) => link(".chip", view, { ...state, lexicon: "english" }, label)));

/** Fill a node when its content comes, or with the reason why it did not. */
export const filled = (node, coming) =>
  coming.catch((error) => problem(error.message)).then((content) => fill(node, content));

/** Mark one of several buttons as the chosen one. */
export function press(button, within) {
  within.querySelector("[aria-pressed=true]")?.setAttribute("aria-pressed", "false");
  button.setAttribute("aria-pressed", "true");
}

/** A long list, a page at a time. */
export function paged(list, items, size, render) {
  const more = element("button.more", { type: "button", onclick: () => addPage()?.querySelector("a, button")?.focus() });
  let shown = 0;
  function addPage() {
    const page = items.slice(shown, shown + size).map(render);
    list.append(...page);
    shown += page.length;
    more.hidden = shown === items.length;
    more.textContent = `Show more (${(items.length - shown).toLocaleString("en")} left)`;
    return page[0];
  }
  addPage();
  return [list, more];
}

export const INDEX_COMMANDS = ["polyseme index texts --out my-index", "polyseme serve --index my-index"];
