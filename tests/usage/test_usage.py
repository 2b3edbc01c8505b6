import pytest

import polyseme as ps
from polyseme.usage import Proofreader, passages
from tests import toy_corpora as toy

pytestmark = pytest.mark.filterwarnings("ignore:The corpus is small")


def uses(topic, count, word="star"):
    others = toy.TOPICS[topic].split()[1:]
    return [f"{line[:-1]} near a {word}." for line in toy.sentences(others, count, seed=1)]


@pytest.mark.parametrize("method", [None, "each", "pooled"])
@pytest.mark.parametrize("votes", [False, True])
def test_dominance_finds_known_shares(method, votes):
    texts = uses("fame", 70) + uses("sky", 30, "Stars") + [None]
    first, second = ps.dominance("star", texts, toy.english_profiles(), method=method, votes=votes)
    assert (first.category.name, second.category.name, first.occurrences) == ("fame", "sky", 100)
    assert (first.share, second.share) == pytest.approx((0.7, 0.3), abs=0.03)


@pytest.mark.parametrize("method", [None, "each", "pooled"])
def test_dominance_gives_no_share_to_an_unsupported_sense(method):
    (found,) = ps.dominance("star", uses("sky", 30), toy.english_profiles(), method=method)
    assert (found.category.name, found.share) == ("sky", 1)


def test_dominance_of_a_pseudo_word():
    texts = uses("music", 20, "blick") + uses("river", 80, "blick")
    found = ps.dominance("blick", texts, toy.english_profiles(), senses=["music", "river"])
    assert (found[0].category.name, found[0].share) == ("river", pytest.approx(0.8, abs=0.03))


@pytest.mark.parametrize(
    ("word", "text", "message"),
    [
        ("star", "The moon.", "occurs nowhere"),
        ("star", "A star.", "no known word near"),
        ("blick", "A blick moon.", "too little"),
        ("...", "A film star.", "too little"),
    ],
)
def test_dominance_with_nothing_to_go_by(word, text, message):
    with pytest.raises(ps.PolysemeError, match=message):
        ps.dominance(word, text, toy.english_profiles())


def test_tagging_follows_the_context():
    tagger = ps.Tagger("profiles", profiles=toy.english_profiles())
    river = tagger("The boat was in the mud of the bank, by the stream and the shore.")
    money = tagger("The loan and the mortgage of the bank were a debt with interest.")
    found = [next(w.synset for w in words if w.text == "bank") for words in (river, money)]
    assert found[0].name == "bank.n.01"
    assert found[1].name == "depository_financial_institution.n.01"
    assert list(tagger("")) == []
    assert [word.text for word in tagger("the giraffes")] == ["giraffes"]


def test_translation_follows_the_context(tmp_path):
    profiles = toy.german_profiles(tmp_path)
    text = (
        "Geld, Kredit, Zins und Hypothek von der Bank.\n\n"
        "Stuhl, Sofa, Sessel, Hocker und Kissen bei der Bank, mit Stuhl, Sofa, Sessel und Kissen."
    )
    found = [
        word
        for word in ps.translate(text, profiles, method="profiles")
        if text[word.start : word.end] == "Bank"
    ]
    assert [[word.translation, *word.alternatives] for word in found] == [
        ["bank", "bench"],
        ["bench", "bank"],
    ]
    assert ps.translate("Und so? Xyzzy.", profiles, method="profiles") == []
    with pytest.raises(ps.InputError, match="bilingual dictionary"):
        ps.translate("star", toy.english_profiles())


def test_proofreading_finds_the_band_among_the_money():
    profiles = toy.english_profiles()
    text = "😀 The guitar and the band were with a drum.\n\ninterest ... money ... band ... loan"
    (suspect,) = ps.proofread(text[:2] + text[44:], profiles)
    assert (text[:2] + text[44:])[suspect.start : suspect.end] == suspect.text == "band"
    assert {suspect.suggestion, suspect.alternatives[0]} == {"bank", "bond"}
    assert ps.proofread(text[:44], profiles) == []


def test_documents_in_a_batch_get_what_each_gets_alone(monkeypatch):
    monkeypatch.setattr(passages, "_SIZE", 60)
    texts = ["The band and the band.", "", "interest, money, band, loan\n\n" * 5, "loan band debt"]
    documents = [ps.Document(str(number), text) for number, text in enumerate(texts)]
    reader = Proofreader(toy.english_profiles(), min_confidence=1e-4)
    alone = [found for document in documents for found in reader.stream([document])]
    together = list(reader.stream(documents))
    assert [(d, s[:4]) for d, s in together] == [(d, s[:4]) for d, s in alone] != []
    assert [s.confidence for _, s in together] == pytest.approx(
        [s.confidence for _, s in alone], 1e-3
    )


@pytest.mark.parametrize("text", ["", "...", "money, the Band, loan", "money band-aid loan debt"])
def test_proofreading_leaves_names_and_compounds(text):
    assert ps.proofread(text, toy.english_profiles()) == []


def test_proofreading_raises_no_alarm_on_clean_text():
    lines = [line for words in toy.TOPICS.values() for line in toy.sentences(words.split(), 40, 2)]
    assert ps.proofread("\n\n".join(lines), toy.english_profiles()) == []


def test_a_separable_verb_is_translated_whole(tmp_path):
    rows = {"00339934-v": "stattfinden", "02248465-v": "finden", "06892775-n": "Konzert"}
    path = tmp_path / "wn-data-deu.tab"
    path.write_text("".join(f"{synset}\tdeu:lemma\t{word}\n" for synset, word in rows.items()))
    text = "Das Konzert findet morgen statt."
    corpus = ps.Document("toy", f"{text}\n\n" * 50)
    thesaurus = ps.Thesaurus.from_categories({"events": ["happen"], "music": ["concert"]})
    profiles = ps.profile(corpus, thesaurus=thesaurus, bilingual=path)
    assert "stattfinden" in profiles.words and not {"finden", "statt"} & profiles.words.keys()
    found = {
        word.text: word.translation for word in ps.translate(text, profiles, method="profiles")
    }
    assert found.keys() == {"Konzert", "findet"}
    assert found["findet"] in ps.wordnet().synset("happen.v.01").lemmas


def test_a_word_broken_at_a_lines_end_is_reported_as_written(tmp_path):
    text = "Die Hypo-\nthek"
    (word,) = ps.translate(text, toy.german_profiles(tmp_path))
    assert (word.text, word.translation) == (text[word.start : word.end], "mortgage")


def test_a_term_of_the_corpus_is_as_common_as_the_corpus_has_it():
    corpus = ps.Document("toy", toy.english_text() + "\n\nThe loan for an iphone is a debt." * 60)
    profiles = ps.profile(corpus, thesaurus=toy.english_profiles().thesaurus)
    assert ps.proofread("He answered the iphone and hung up.", profiles) == []
