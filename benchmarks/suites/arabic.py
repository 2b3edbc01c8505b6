"""Arabic: roots beside NLTK's ISRI stemmer, and conceptual vectors beside TF-IDF."""

import json
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from nltk.stem.isri import ISRIStemmer
from sklearn.feature_extraction.text import TfidfVectorizer

import polyseme as ps
from benchmarks.arabic import ant_news, classical_roots, macro_f1, quranic_roots, root_accuracy
from benchmarks.measuring import POLYSEME, Figure, process, seconds
from polyseme.lexicon.analysis import rules_with
from polyseme.text.languages import get_language
from polyseme.text.languages.ar import Arabic


def run(data: Path) -> Iterator[Figure]:
    lexicon = ps.Lexicon.load(data / "wordnets" / "omw" / "arb" / "wn-data-arb.tab")
    topics, texts = map(list, zip(*ant_news(data), strict=True))
    yield from root_figures(data, lexicon, texts)
    yield from topic_figures(lexicon, np.array(topics), texts)
    yield from title_figures(lexicon, texts[1::2])
    yield from keyword_figures(lexicon, texts)


def root_figures(data: Path, lexicon: ps.Lexicon, texts: list[str]) -> Iterator[Figure]:
    """The costs were set with the Quranic corpus in view, and never with the classical set."""
    isri, arabic = ISRIStemmer(), get_language("ar")
    for name, gold in (("classical", classical_roots(data)), ("Quranic", quranic_roots(data))):
        theirs = root_accuracy(gold, lambda word: isri.stem(arabic.tidy(word)))
        for setting, given in (("as installed", None), ("with Arabic WordNet", lexicon)):
            ours = root_accuracy(gold, rules_with("ar", given).root)
            yield Figure(f"Roots, {name}, {setting}, %", ours, "ISRI", theirs)
    text = "\n".join(texts)
    words = len(arabic.split(text))
    ours = seconds(
        lambda: Arabic("ar").roots(text), 2
    )  # With its tables to make, and nothing cached.
    theirs = seconds(lambda: list(map(isri.stem, arabic.split(text))), 1)
    yield Figure("Roots of running text, words a second", words / ours, "ISRI", words / theirs)


def topic_figures(lexicon: ps.Lexicon, topics: np.ndarray, texts: list[str]) -> Iterator[Figure]:
    """The settings were chosen on the odd-numbered articles."""
    space, arabic = ps.ConceptSpace(lexicon), get_language("ar")

    def stems(text: str) -> list[str]:
        return [stem for word in arabic.split(text) for stem in arabic.lexeme(word).terms[:1]]

    adapted = space.vectors(texts, adapt=True)
    peers = {
        "TF-IDF": TfidfVectorizer().fit_transform(texts),
        "TF-IDF of stems": TfidfVectorizer(analyzer=stems, sublinear_tf=True).fit_transform(texts),
    }
    for part, rows in {"all": slice(None), "even": slice(1, None, 2)}.items():
        ours = macro_f1(adapted[rows], topics[rows])
        for peer, vectors in peers.items():
            theirs = macro_f1(vectors[rows], topics[rows])
            yield Figure(f"ANT topics, {part} articles, macro F1", ours, peer, theirs)
    ours, theirs = macro_f1(space.vectors(texts), topics), macro_f1(peers["TF-IDF"], topics)
    yield Figure("ANT topics, vectors not adapted, macro F1", ours, "TF-IDF", theirs)


def title_figures(lexicon: ps.Lexicon, texts: list[str]) -> Iterator[Figure]:
    """How many of an article's first five keywords are in its title, which is held back."""
    space, arabic = ps.ConceptSpace(lexicon), get_language("ar")
    titles, _, bodies = zip(*(text.partition("\n") for text in texts), strict=True)

    def stems(text: str) -> set[str]:
        return {stem for word in arabic.split(text) for stem in arabic.lexeme(word).terms[:2]}

    def share(method: str) -> float:
        found = zip(ps.index_texts(bodies, space, top=5, method=method), titles, strict=True)
        hits = (stems(word) & stems(title) for each, title in found for word in each.words)
        return 100 * sum(map(bool, hits)) / (5 * len(texts))

    yield Figure(
        "Keywords in the title, even articles, %", share("phrases"), "vectors", share("vectors")
    )


def keyword_figures(lexicon: ps.Lexicon, texts: list[str]) -> Iterator[Figure]:
    with TemporaryDirectory() as folder:
        articles, fields = Path(folder, "ant.jsonl"), Path(folder, "arb.store")
        lexicon.tables.store.save(fields)
        articles.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        command = (*POLYSEME, "keywords", "--json")
        elapsed, memory = process(*command, "--fields", fields, "-f", articles, repeats=1)
    yield Figure(f"keywords on {len(texts):,} ANT articles, seconds", elapsed, lower_is_better=True)
    yield Figure("The same, peak MB", memory, lower_is_better=True)
    elapsed, _ = process(*command, "The bank raised its rates on loans.")
    yield Figure("keywords on one English sentence, seconds", elapsed, lower_is_better=True)
