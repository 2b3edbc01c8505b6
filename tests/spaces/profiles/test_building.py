import pickle
import shutil
from functools import partial

import pytest

import polyseme as ps
from polyseme.spaces.profiles import building, counts
from polyseme.storage import Store
from polyseme.text.languages import get_language
from tests import toy_corpora as toy

pytestmark = pytest.mark.filterwarnings("ignore:The corpus is small")


def made(text=None, **options):
    options.setdefault("thesaurus", toy.thesaurus())
    return ps.profile(ps.Document("toy", toy.english_text() if text is None else text), **options)


@pytest.mark.parametrize("plain", [False, True])
def test_the_bootstrap_parts_the_senses_of_star(plain):
    found = {profile.name: profile for profile in made(plain=plain).concepts("stars", 20, "cp")}
    assert found.keys() == {"sky", "fame"}
    for name, profile in found.items():
        assert {word for word, _ in profile.words} == set(toy.TOPICS[name].split())
        assert sum(strength for _, strength in profile.words) == pytest.approx(1)
        assert profile.share == pytest.approx(0.5, abs=0.05)


def test_a_word_profile_mixes_them():
    words = {word for word, _ in toy.english_profiles().word_profile("star", 20).words}
    assert {"planet", "actor"} <= words


def test_parts_can_run_anywhere_and_give_the_same(monkeypatch):
    def far_away(function, parts):
        function = pickle.loads(pickle.dumps(function))
        for part in parts:
            yield pickle.loads(pickle.dumps(function(pickle.loads(pickle.dumps(part)))))

    whole = toy.english_profiles()
    monkeypatch.setattr(building, "PART_SIZE", 9000)
    assert made(mapper=far_away) == made(jobs=2) == whole


def test_a_folder_can_move_and_pickle(tmp_path):
    made(out=tmp_path / "a")
    opened = ps.Profiles.open(shutil.move(tmp_path / "a", tmp_path / "b"))
    assert pickle.loads(pickle.dumps(opened)) == toy.english_profiles()
    assert [category.name for category in opened.categories("guitars")] == ["music"]


def test_an_interrupted_run_leaves_earlier_profiles_whole(tmp_path, monkeypatch):
    first, save = made(out=tmp_path), Store.save

    def interrupted(store, path):
        if path.name == "profiles.store":
            raise KeyboardInterrupt
        save(store, path)

    other = ps.Thesaurus.from_categories({"things": ["star", "bank", "band"]})
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Store, "save", interrupted)
        made(out=tmp_path, thesaurus=other)
    assert ps.Profiles.open(tmp_path).concepts("star") == first.concepts("star")
    made(out=tmp_path, thesaurus=other)
    assert len(list(tmp_path.glob("lexicon-*"))) == 1


def test_german_text_fills_english_categories(tmp_path):
    profiles = toy.german_profiles(tmp_path)
    words = {word for word, _ in profiles.concept("star.n.01").words}
    assert {"Komet", "Teleskop"} <= words
    assert profiles.summary()["coverage"] == 1
    near, far = ps.similarities(
        ["Stern", "Stern"], ["planet", "chair"], profiles=profiles, other_language="en"
    )
    assert near > far + 0.3
    assert ps.similarity("Mondteleskop", "Stern", profiles=profiles) > 0.5
    for near, synset in (("Geld und Kredit", "bank"), ("Stuhl und Sofa", "bench")):
        tagged = ps.Tagger(profiles=profiles)(f"Die Bank mit {near}.")[0]
        assert tagged.synset.translations == [synset]


def test_an_omw_wordnet_leads_to_any_english_thesaurus(tmp_path):
    lemmas = {"09444100-n": "Stern", "09394007-n": "Planet", "09358358-n": "Mond"}
    rows = "".join(f"{synset}\tdeu:lemma\t{word}\n" for synset, word in lemmas.items())
    (tmp_path / "wn-data-deu.tab").write_text(rows)
    text = "Der Stern und der Planet sind bei dem Mond.\n\n" * 2000
    for thesaurus in (None, toy.thesaurus()):
        profiles = made(text, thesaurus=thesaurus, bilingual=tmp_path / "wn-data-deu.tab")
        category = next(iter(profiles.categories("Planeten")))
        assert "planet" in category.words


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "too small: it has 0 words"),
        ("The star is a star.", {}, "too small: it has 5 words, and the coverage is 100%"),
        ("Der Stern ist nicht der Mond. " * 99, {}, 'look like the language "en".* is 0%'),
        (None, {"language": "de"}, "`bilingual=`"),
        (None, {"bilingual": "wordnet", "language": "de"}, "does not translate from de"),
        (None, {"window": 0}, "from 1 to 25"),
    ],
)
def test_bad_input(tmp_path, text, options, message):
    with pytest.raises(ps.InputError, match=message):
        made(text, out=tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


def test_a_small_corpus_is_reported():
    with pytest.warns(ps.PolysemeWarning, match="small.*coverage is 100%"):
        made(thesaurus=None)


def test_other_files_are_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(ps.InputError, match="holds no profiles"):
        made(out=tmp_path)
    with pytest.raises(ps.NotFoundError, match="polyseme profile"):
        ps.Profiles.open(tmp_path)


def test_the_pieces_of_contractions_are_no_words(monkeypatch):
    text = "The star's moon can't and won't orbit.\n\n" * 9 + toy.english_text() + " Sun's fan." * 9
    whole = made(text)
    assert whole.words.keys() == toy.english_profiles().words.keys()
    monkeypatch.setattr(building, "PART_SIZE", 9000)
    assert made(text) == whole


def chinese(words, text):
    lexicon = ps.Lexicon.from_records(
        [{"word": w, "category": c, "definition": c} for c, row in words.items() for w in row],
        language="zh",
    )
    return made(text * 50, thesaurus=lexicon)


@pytest.mark.parametrize("money", [["银行", "贷款"], ["銀行", "貸款"]])
def test_traditional_text_meets_a_thesaurus_in_either_script(money):
    profiles = chinese({"money": money, "sky": ["月亮"]}, "銀行的貸款。\n\n")
    assert profiles.summary()["coverage"] == 1
    assert [category.name for category in profiles.categories("銀行")] == ["money"]


def test_profiles_read_text_as_their_corpus_was_read(tmp_path, monkeypatch):
    """Release 0.1 recorded no version, and kept traditional characters."""
    monkeypatch.setattr(building, "Inventory", partial(building.Inventory, analysis=3))
    old = get_language("zh").with_options(version=3)
    monkeypatch.setattr(counts, "get_language", lambda code: old)
    written = chinese({"money": ["銀行"], "sky": ["月亮"]}, "銀行的匯率。\n\n")
    del written.store.meta["analysis"]
    written.save(tmp_path)
    found = ps.dominance("銀行", "這是匯率，那是銀行。", tmp_path)
    assert (found[0].category.name, found[0].occurrences) == ("money", 1)
