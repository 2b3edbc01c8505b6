// Senses: SenseSearcher's screen. A tree of induced senses with counts, beside their paragraphs.

import { remember } from "../address.js";
import { post } from "../api.js";
import { element, fill, isolated } from "../elements.js";
import * as parts from "../parts.js";
import { tree } from "../tree.js";

const PARAGRAPHS_A_PAGE = 20;
const FEW_CHILDREN = 8;
const MOST_PARAGRAPHS = 10_000;
const CONTEXT = 160;

export const usesIndex = true;

export const controls = (about) => [
  parts.field("word", "Word", "A word with several meanings"),
  parts.choice("granularity", "Granularity", { "": "Usual", "0.35": "Coarser", "0.7": "Finer" }),
  parts.submit("Find senses"),
  !about.index && element("textarea", { name: "texts", rows: 3, dir: "auto", "aria-label": "Paragraphs", placeholder: "Paragraphs that hold the word, one a line" }),
];

export async function result({ word, texts, granularity, limit, node, lexicon }, { index }) {
  if (!word?.trim() || !(index || texts?.trim())) return welcome(index);
  const source = index ? { limit } : { texts: texts.split("\n").filter((line) => line.trim()), lexicon };
  const found = await post("senses", { word, granularity, ...source });
  const inLexicon = index ? { lexicon: index.lexicon } : {};
  const beside = element("section.card", { "aria-live": "polite" });

  function show(chosen) {
    const paragraph = (number) => {
      const { document: id, text, start, end } = found.paragraphs[number];
      return element("li", null,
        element("div.source", null,
          element("strong", null, isolated(index ? id : `Paragraph ${id + 1}`)),
          parts.link("", "read", { text, at: start, ...inLexicon }, "Read")),
        element("p.passage", { dir: "auto" }, around(text, start, end)));
    };
    fill(beside,
      element("div.heading", null,
        element("h1", null, isolated(chosen.label)),
        index && parts.link(".chip", "search", { query: [word, ...chosen.words.slice(0, 3)].join(" ") }, "Search")),
      element("p.typical", null, parts.listed(chosen.words.map((each) => parts.wordLink(each, inLexicon)))),
      chosen.synset && parts.note("Nearest in the lexicon: ", parts.link("", "word", { word, sense: chosen.synset, ...inLexicon }, parts.synsetName(chosen.synset))),
      parts.paged(element("ol.passages"), chosen.paragraphs, PARAGRAPHS_A_PAGE, paragraph));
  }

  // A sense is known in the address by its places in the tree: 0.2 is the first one's third child.
  const asked = node?.split(".").reduce((above, place) => above?.children[place], { children: found.senses });
  const first = asked ?? found.senses[0];
  const nodes = (senses, above, total) => senses.map((each, place) => {
    const key = `${above}${place}`;
    function onclick({ currentTarget }) {
      parts.press(currentTarget, branches);
      remember({ node: key });
      show(each);
    }
    const share = each.paragraphs.length / total;
    return {
      name: each.label,
      open: (asked && node.startsWith(`${key}.`)) || (each === first && each.children.length <= FEW_CHILDREN),
      children: each.children.length > 0 && (() => nodes(each.children, `${key}.`, each.paragraphs.length)),
      label: element("button.scored.option", { type: "button", "aria-pressed": String(each === first), onclick },
        isolated(each.label), parts.bar(share),
        element("span.number", null, each.paragraphs.length), element("span.number.share", null, parts.percent(share))),
    };
  });
  const branches = tree(nodes(found.senses, "", found.paragraphs.length));
  show(first);
  const title = `${parts.counted(found.senses.length, "sense")} in ${parts.counted(found.paragraphs.length, "paragraph")}`;
  const sampled = found.sampled && parts.note("They are an even sample of those that hold the word. ",
    !limit && parts.link("", "senses", { word, granularity, limit: MOST_PARAGRAPHS }, "Take more"));
  return [
    found.warnings.map(parts.problem),
    element("div.columns.side-first", null, element("aside", null, parts.card(title, branches, sampled)), beside),
  ];
}

/** The word amid some whole words of its paragraph. */
function around(text, start, end) {
  const letters = Array.from(text);
  const first = start > CONTEXT ? letters.lastIndexOf(" ", start - CONTEXT) + 1 : 0;
  const last = letters.indexOf(" ", end + CONTEXT);
  const shown = letters.slice(first, last < 0 ? undefined : last).join("");
  return [first > 0 && "… ", parts.marked(shown, [[start - first, end - first]]), last >= 0 && " …"];
}

const SAMPLE = `The band played salsa all night, with trumpets, piano and congas.
Her first salsa album made the singer famous for her music.
The singer recorded a salsa album with a band from Puerto Rico.
Latin music stations play salsa songs by every new band.
Chop the tomato, onion and chili for a fresh salsa.
Serve the salsa with tortilla chips, lime and more onion.
This spicy salsa is a sauce of roasted tomato, garlic and chili.
Spoon the green salsa over the tortilla, and add lime and garlic.
We take salsa lessons at a dance school, to learn the basic steps.
In salsa the dancer leads a partner through quick steps and turns.
The dance teacher showed each partner a new salsa turn.`;

const welcome = (index) =>
  parts.welcome("What does a word mean in your documents?",
    index
      ? `Give a word. Its senses are found in the ${parts.counted(index.documents, "document")} of ${index.name}, with no dictionary to say what they should be.`
      : "Give a word, and paste paragraphs that hold it. Its senses are found from them, with no dictionary to say what they should be.",
    !index && [
      parts.examples("senses", { "Try salsa": { word: "salsa", texts: SAMPLE } }),
      parts.note("To use a whole collection, index it:"),
      parts.commands(...parts.INDEX_COMMANDS),
    ]);
