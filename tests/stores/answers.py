"""What a user can ask of each store, through the manual's names alone.

The release that writes an archive records its own answers in it, and later ones must agree.
Rankings may improve, so only their clear winners are asked for.
"""

from functools import partial

import polyseme as ps
from tests.stores import sources


def _stored(folder):
    index = ps.Index.open(folder)
    return [index.language, [passage[:4] for passage in index.paragraphs()]]


def _best(folder, *queries, **options):
    index = ps.Index.open(folder)
    hits = (index.search(query, 1, **options)[0] for query in queries)
    return [[hit.id, hit.start, hit.text, hit.title, hit.fields] for hit in hits]


def _all(folder, **filters):
    return sorted(hit.id for hit in ps.Index.open(folder).search(top=200, **filters))


def _tags(tagger, word, *texts):
    spans = ((text, text.index(word), text.index(word) + len(word)) for text in texts)
    return [tagger.rank(*span)[0].synset.name for span in spans]


def _scores(profiles, pairs, **options):
    measures = ("blend", "cosine", "lin", "jsd", "skew")
    return [
        [ps.similarity(*pair.split(), measure, profiles=profiles, **options) for pair in pairs]
        for measure in measures
    ]


def english_index(folder):
    path = folder / "english-index"
    words = ["X-ray", '"mother-in-law"', "T-shirt", '"interest rates"', "herons", "fish", "money"]
    return {
        "stored": _stored(path),
        "bm25": _best(path, *words, method="bm25"),
        "meaning": _best(path, *words, "automobile"),
        "filtered": [
            _all(path, where={"year": 1958}),
            _all(path, where={"tags": "cold", "n": 1.5}),
            _all(path, kind_of="bird.n.01"),
            _all(path, sense="ice_cream.n.01"),
        ],
        "topic": {hit.id[:2]: True for hit in ps.Index.open(path).search("t3w1", 12)},
    }


def german_index(folder):
    path = folder / "german-index"
    return {
        "stored": _stored(path),
        "bm25": _best(path, "Hund", "Haus", "Katzen", "E-Mail", "Hauptstrasse", method="bm25"),
        "english": _best(path, "dog", "cat", language="en"),
        "filtered": [_all(path, kind_of="animal.n.01"), _all(path, where={"ort": "köln"})],
    }


def other_indexes(folder):
    return {
        code: [_stored(folder / f"{code}-index"), _best(folder / f"{code}-index", *queries)]
        for code, queries in {"ar": ["كلب", "البيت"], "zh": ["银行", '"贷款利率"', "狗"]}.items()
    }


def english_profiles(folder):
    found = {}
    for name in ("profiles", "wordnet-profiles"):
        profiles = ps.Profiles.open(folder / name)
        found[name] = {
            "scores": _scores(profiles, ["comet moon", "comets loans", "star actor"]),
            "shares": {each.name: share for each, share in profiles.categories("star").items()},
            "dominant": ps.dominance("star", ["A star, a comet and a moon."], profiles)[
                0
            ].category.name,
        }
    return found


def german_profiles(folder):
    profiles = ps.Profiles.open(folder / "german/profiles")
    texts = ["Die Bank und das Geld mit dem Kredit.", "Die Bank und das Sofa mit dem Sessel."]
    return {
        "scores": _scores(profiles, ["Stern Sonne", "Sterne Kredite"]),
        "across": _scores(profiles, ["Stern sun", "Geld comet"], other_language="en"),
        "translated": [[each.translation for each in ps.translate(t, profiles)] for t in texts],
    }


def models(folder):
    own, german = (ps.Tagger(model=folder / name) for name in ("model", "german-model"))
    return [
        _tags(own, "crane", "The crane spread its wings.", "The crane lifted a container."),
        _tags(german, "Bank", "Die Bank zahlt Zinsen.", "Die Bank im Park ist aus Holz."),
        _tags(ps.Tagger(model=folder / "wordnet-model"), "bank", "The bank lent money."),
        [own.model.summary(), german.model.summary()],
    ]


def counts(folder):
    counted = ps.InformationContent.load(folder / "wordnet.ic")
    values = [counted[name] for name in ("dog.n.01", "animal.n.01", "car.n.01", "chase.v.01")]
    return [*values, ps.similarity("dog", "cat", measure="lin", ic=counted)]


def saved_senses(folder):
    tagger = ps.Tagger(lexicon=folder / "apple.csv")
    return _tags(
        tagger, "apple", "Juice of an apple from the orchard.", "Software for an apple laptop."
    )


def fields(folder):
    found = ps.Fields.load(folder / "fields.xlsx")
    return [[each.field.name, each.name, each.words, each.traits] for each in found.meanings()]


def spacy_pipelines(folder):
    import spacy
    from spacy.tokens import DocBin

    import polyseme.integrations.spacy  # noqa: F401

    english, german = (spacy.load(folder / name) for name in ("spacy-en", "spacy-de"))
    docs = [english("The crane lifted a container."), german("Die Hunde und die Katze")]
    docs += DocBin().from_disk(folder / "docs.spacy").get_docs(english.vocab)
    return [[token._.synset and token._.synset.name for token in doc] for doc in docs]


def lexicon(name, _):
    found = ps.Lexicon.load(name)
    inflected = {"en": ["dogs", "X-ray"], "de": ["Hunden", "Häuser"], "ar": ["الكلب", "كتب"]}
    words = [*sources.WORDS[found.language], *inflected.get(found.language, ["動物", "gou3"])]
    return {"": [found.language, found.format, len(found)]} | {
        word: [
            [
                (synset.name, synset.ili, synset.pos, synset.lemmas, synset.definition),
                (synset.translations, [above.name for above in synset.hypernyms()]),
                [(sense.key, sense.count, sense.forms, sense.roots) for sense in synset.senses],
            ]
            for synset in found.synsets(word)
        ]
        for word in words
        if found.synsets(word)
    }


_ASKED = (english_index, german_index, other_indexes, english_profiles, german_profiles, models)
QUESTIONS = {
    **{ask.__name__: ask for ask in (*_ASKED, counts, saved_senses, fields, spacy_pipelines)},
    **{name: partial(lexicon, name) for name in sources.lexicons()},
}
