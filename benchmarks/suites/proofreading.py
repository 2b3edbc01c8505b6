"""Real-word errors in English text that the profiles have not seen, beside a trigram model."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.corpora import documents, english_split
from benchmarks.measuring import Figure, seconds
from benchmarks.misspelling import Errors, Trigrams, precision_at
from polyseme.spaces.profiles import profile
from polyseme.usage.proofreading import MIN_CONFIDENCE, proofread


def run(data: Path) -> Iterator[Figure]:
    train, _, test = english_split()
    reader = partial(proofread, profiles=profile(documents(train)), min_confidence=0.01)
    errors, clean = Errors(train), "\n\n".join(test)
    text, answers = errors.put_into(clean)
    suspects = reader(text)
    ours = precision_at(0.4, {s.start: s.confidence for s in suspects}, answers)
    theirs = precision_at(0.4, dict(Trigrams(train, errors).doubts(text)), answers)
    yield Figure(f"Precision at recall 0.4, {len(answers):,} errors", ours, "trigrams", theirs)
    shown = [suspect for suspect in suspects if suspect.confidence >= MIN_CONFIDENCE]
    found = [suspect for suspect in shown if suspect.start in answers]
    yield Figure("Precision by default", len(found) / len(shown))
    yield Figure("Recall by default", len(found) / len(answers))
    right = sum(suspect.suggestion == answers[suspect.start] for suspect in found)
    yield Figure("Errors found that get the right suggestion (%)", 100 * right / len(found))
    words, alarms = len(clean.split()), []
    elapsed = seconds(lambda: alarms.extend(reader(clean)), 1)
    count = sum(suspect.confidence >= MIN_CONFIDENCE for suspect in alarms)
    yield Figure("False alarms in 10,000 words of clean text", 10_000 * count / words)
    yield Figure("Proofreading (words/s)", words / elapsed)

    lines = (data / "corpora/ud/en_pud-ud-test.conllu").read_text("utf-8").splitlines()
    sentences = [line.partition("= ")[2] for line in lines if line.startswith("# text =")]
    doubts, answers = {}, {}
    for seed in range(10):
        text, swapped = errors.put_into("\n\n".join(sentences[1::2]), seed)
        doubts |= {(seed, suspect.start): suspect.confidence for suspect in reader(text)}
        answers |= {(seed, start): word for start, word in swapped.items()}
    name = "Precision at recall 0.4, in loose sentences of another domain (PUD)"
    yield Figure(name, precision_at(0.4, doubts, answers))
