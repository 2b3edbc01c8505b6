// Search: hits with highlights, and the senses of the query's words as filters.

import { get } from "../api.js";
import { element, isolated } from "../elements.js";
import * as parts from "../parts.js";

const HITS_A_PAGE = 10;
const SENSES_A_PAGE = 4;

export const usesIndex = true;

export const controls = (about) =>
  about.index && [
    parts.field("query", "Query", "Words, or a “phrase”"),
    parts.choice("method", "Method", { meaning: "By meaning", bm25: "By words" }),
    parts.submit("Search"),
  ];

export async function result({ query, method, sense, page }, { index }) {
  if (!index) {
    return parts.welcome("Search needs an index",
      "Index a folder of text, HTML, PDF, Word or CSV files, and start the explorer with it.",
      parts.commands(...parts.INDEX_COMMANDS));
  }
  if (!query?.trim() && !sense) {
    return parts.welcome("Which documents mean this?",
      `Search the ${parts.counted(index.documents, "document")} of ${index.name}. Synonyms are found too, and an ambiguous word can be narrowed to one sense.`);
  }
  const number = Math.max(parseInt(page) || 1, 1);
  const { hits, senses, warnings } = await get("search", { query, method, sense, top: HITS_A_PAGE + 1, offset: (number - 1) * HITS_A_PAGE });
  const turn = (step, label) => parts.link(".chip", "search", { query, method, sense, page: number + step }, label);
  return element("div.columns.side-first", null,
    element("aside", null, filters(senses, { query, method }, sense, index)),
    parts.card(null,
      warnings.map(parts.problem),
      !hits.length && parts.note("Nothing was found."),
      element("ol.passages", null, hits.slice(0, HITS_A_PAGE).map((each) => hit(each, index))),
      element("p.chips", null, number > 1 && turn(-1, "Previous"), hits.length > HITS_A_PAGE && turn(1, "Next"))));
}

const hit = ({ id, rank, score, snippet, highlights, why, text, title }, index) =>
  element("li", null,
    element("div.source", null,
      element("span.number", null, rank),
      element("strong", { title: id }, isolated(title || id)),
      element("span.number", { title: "Score" }, score.toFixed(2)),
      parts.link("", "read", { text, lexicon: index.lexicon }, "Read")),
    element("p.passage", { dir: "auto" }, !text.startsWith(snippet) && "… ", parts.marked(snippet, highlights), !text.endsWith(snippet) && " …"),
    element("p.note", { dir: "ltr" }, why.map((reason, place) => [place > 0 && " · ", element("bdi", { dir: "ltr" }, reason)])));

function filters(senses, state, chosen, index) {
  const option = (sense, ...children) =>
    element("li", null, Object.assign(parts.link(".option", "search", { ...state, sense }, children), { ariaCurrent: sense === chosen ? "true" : null }));
  const byWord = [...Map.groupBy(senses, (sense) => sense.word)].map(([word, some]) => [
    element("h3", null, parts.wordLink(word, { lexicon: index.lexicon }), parts.link("", "senses", { word }, "Induce its senses")),
    parts.paged(element("ul"), some, Math.max(SENSES_A_PAGE, some.findIndex((each) => each.synset === chosen) + 1), ({ synset, definition, paragraphs }) =>
      option(synset,
        element("span.scored", null, parts.synsetName(synset), parts.bar(paragraphs / some[0].paragraphs), element("span.number", null, paragraphs)),
        element("small", null, definition))),
  ]);
  const isListed = senses.some((sense) => sense.synset === chosen);
  // On a narrow screen the filters stand above the hits, and would push them out of sight.
  return element("details.card", { open: matchMedia("(min-width: 52.01rem)").matches },
    element("summary", null, element("h2", null, "Senses"), chosen && parts.synsetName(chosen)),
    senses.length || chosen
      ? element("ul", null, option(undefined, "Any sense"), chosen && !isListed && option(chosen, parts.synsetName(chosen)))
      : parts.note(state.method === "bm25" ? "Search by meaning to filter by sense." : "No word of the query has several senses in these documents."),
    byWord);
}
