"""Writes the stores of this release, and its answers: `python -m tests.stores.make NAME`.

Run it when a format changes, under a new name. The older archives stay, and must still open.
"""

import json
import os
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import spacy
from spacy.tokens import DocBin

import polyseme as ps
import polyseme.integrations.spacy
from tests import toy_corpora as toy
from tests.stores import archives, sources
from tests.stores.answers import QUESTIONS

DOCUMENTS = [
    ps.Document("loan", "The bank raised its interest rates.", {"year": 1960}),
    ps.Document("river", "A heron stood by the river.\n\nThe crane caught a fish."),
]


def written(folder: str, files: dict[str, str]) -> Path:
    for name, text in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(text, encoding="utf-8")
    return Path(folder)


def write_stores(out: Path) -> None:
    """The sources go into the working folder."""
    for name, (path, files) in sources.lexicons().items():
        format, language = name.split("-")
        ps.add_lexicon(written(name, files) / path, name, format=format, language=language)
    own = ps.add_lexicon(ps.Lexicon.from_records(sources.GLOSSARY), "cranes")

    ps.Index.build(DOCUMENTS, out / "index")
    ps.Index.build(DOCUMENTS, out / "own-index", lexicon=own)
    ps.Index.build(written("english", sources.ENGLISH), out / "english-index")
    german = written("german", sources.GERMAN)
    ps.Index.build(german, out / "german-index", language="de", lexicon="omw-de")
    for code, files in {"ar": sources.ARABIC, "zh": sources.CHINESE}.items():
        ps.Index.build(written(code, files), out / f"{code}-index", language=code)

    toy.english_profiles().save(out / "profiles")
    toy.wordnet_profiles().save(out / "wordnet-profiles")
    toy.german_profiles(german).save(out / "german/profiles")

    ps.train(sources.EXAMPLES, lexicon=own).save(out / "model")
    ps.train([("The bank lent money.", "bank%1:14:00::", "bank")]).save(out / "wordnet-model")
    ps.train(sources.GERMAN_EXAMPLES, lexicon="omw-de").save(out / "german-model")

    content = ps.InformationContent
    content.from_counts({"bird": 6, "heron": 2}, own, smoothing=0).save(out / "counts.ic")
    content.from_corpus(["The dog chased the cat.", "Dogs bark."]).save(out / "wordnet.ic")
    ps.induce("apple", sources.APPLES).save(out / "apple.csv")
    table = "Field,Word,Speed\nfalling,drop|sink,normal\n,plummet,fast\nwalking,stroll,slow\n"
    ps.Fields.load(written(".", {"f.csv": table}) / "f.csv").export(out / "fields.xlsx")

    ps.train(sources.EXAMPLES, lexicon=own).save("cranes-model")
    for code, config in {"en": {"model": "cranes-model"}, "de": {"lexicon": "glossary-de"}}.items():
        nlp = spacy.blank(code)
        nlp.add_pipe("polyseme", config=config)
        nlp.to_disk(out / f"spacy-{code}")
    nlp = spacy.blank("en")
    nlp.add_pipe("polyseme")
    DocBin(docs=[nlp("We ate ice cream.")], store_user_data=True).to_disk(out / "docs.spacy")


if __name__ == "__main__":
    archive = Path(__file__).parent.absolute() / sys.argv[1]
    with tempfile.TemporaryDirectory() as name:
        out = Path(name)
        os.environ["POLYSEME_HOME"] = str(out / "home")
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            write_stores(out)
        answers = {name: ask(out) for name, ask in QUESTIONS.items()}
        (out / "answers.json").write_text(json.dumps(answers))
        archives.pack(out, archive)
