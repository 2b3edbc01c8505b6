"""What counts as the same word, under both methods."""

import pickle

import pytest

import polyseme as ps
from polyseme.documents import Document
from polyseme.search import Index

pytestmark = pytest.mark.filterwarnings("ignore:This text does not look like")

# Where two compete, the one that should lose is the shorter, which BM25 would prefer.
TEXTS = {
    "en": {
        "c": "We use C.",
        "sharp": "The billing service was written in C# last winter.",
        "plus": "The game engine was written in C++ last summer.",
        "net": "Mend the net.",
        "dotnet": "Our old server runs on .NET and nothing else.",
        "positive": "Blood type A+ here.",
        "negative": "Donors with blood type A- are wanted this week.",
        "hyphens": "Wi-Fi, an X-ray, e-commerce, COVID-19, an F-16 and a to-do list.",
        "solid": "An email on nonprofit coworking with an MP3 and a B52 while online.",
        "score": "They lost 3-4.",
        "flower": "He gave her a rose.",
        "prices": "Prices rose sharply.",
        "see": "We see.",
        "seen": "The children saw a film about whales yesterday.",
        "tool": "She cut the oak plank with a saw.",
        "leave": "They leave.",
        "side": "The pharmacy is on the left, behind the church.",
        "silicon": "Silicon melts.",
        "silicone": "Seal the bath with silicone before painting.",
        "aid": "Aid arrived.",
        "aids": "The clinic treats patients with AIDS every morning.",
        "universe": "The universe grows.",
        "university": "Both universities opened new libraries in March.",
        "link": "Read https://www.example.org/wiki/Otter_(animal),Beaver?page=7 tonight.",
        "host": "Write to jane.doe@mail.harbour.com, or try status.lighthouse.io instead.",
        "time": "The U.S. team lands at 3:30 today.",
        "broken": "The gov-\nernment fell, said a well-\nknown par\u00ad\nliamentarian.",
        "rates": "Interest rates fell.",
        "rate": "One interest rate stayed.",
        "apart": "The rate of interest fell.",
    },
    "de": {
        "concert": "Das Konzert findet morgen statt.",
        "rain": "Der Regen hört bald auf.",
        "hear": "Wir hören Musik.",
        "trade": "Die Ein- und Ausfuhr wächst.",
        "star": "Alle Lehrer*innen streiken.",
        "colon": "Die Kolleg:innen feiern.",
        "inside": "Das Haus ist innen hell.",
        "mail": "Eine E-Mail kam.",
    },
    "zh": {"traditional": "圖書館今天關門。", "simplified": "银行提高了贷款利率。"},
    "hr": {"zadar": "Živi u Zadru.", "sisak": "Radi u Sisku.", "people": "Građani su došli."},
}


@pytest.fixture(scope="module")
def indexes(tmp_path_factory):
    class Built(dict):
        def __missing__(self, code):
            documents = [Document(*pair) for pair in TEXTS[code].items()]
            self[code] = Index.build(documents, tmp_path_factory.mktemp(code), language=code)
            return self[code]

    return Built()


@pytest.fixture(params=["bm25", "meaning"])
def method(request):
    return request.param


def ids(hits):
    return [hit.id for hit in hits]


def marked(hit):
    return [hit.snippet[start:end] for start, end in hit.highlights]


@pytest.mark.parametrize(
    ("code", "query", "best", "highlight"),
    [
        ("en", "C#", "sharp", "C#"),
        ("en", "c++", "plus", "C++"),
        ("en", '"C++"', "plus", "C++"),
        ("en", "C", "c", "C"),
        ("en", ".NET", "dotnet", ".NET"),
        ("en", "net", "net", "net"),
        ("en", "blood type A-", "negative", "A-"),
        ("en", "blood type A+", "positive", "A+"),
        ("en", "wifi", "hyphens", "Wi-Fi"),
        ("en", "xrays", "hyphens", "X-ray"),
        ("en", "ecommerce", "hyphens", "e-commerce"),
        ("en", "covid19", "hyphens", "COVID-19"),
        ("en", "F16", "hyphens", "F-16"),
        ("en", "todo", "hyphens", "to-do"),
        ("en", "e-mail", "solid", "email"),
        ("en", "non-profit", "solid", "nonprofit"),
        ("en", "B-52", "solid", "B52"),
        ("en", "on-line", "solid", "online"),
        ("en", "roses", "flower", "rose"),
        ("en", "rising prices", "prices", "rose"),
        ("en", "saws", "tool", "saw"),
        ("en", "left", "side", "left"),
        ("en", "silicone", "silicone", "silicone"),
        ("en", "AIDS", "aids", "AIDS"),
        ("en", "aid", "aid", "Aid"),
        ("en", "university", "university", "universities"),
        ("en", "government", "broken", "gov-\nernment"),
        ("en", '"the government fell"', "broken", "The gov-\nernment fell"),
        ("en", '"well-known parliamentarian"', "broken", "well-\nknown par\u00ad\nliamentarian"),
        ("en", '"U.S. team"', "time", "U.S. team"),
        ("en", "US", "time", "U.S"),
        ("en", "3:30", "time", "3:30"),
        ("de", "stattfinden", "concert", "findet"),
        ("de", "Wann fand es statt?", "concert", "findet"),
        ("de", "findet", "concert", "findet"),
        ("de", "aufhören", "rain", "hört"),
        ("de", "hören", "hear", "hören"),
        ("de", "Einfuhr", "trade", "Ein"),
        ("de", "Lehrer", "star", "Lehrer*innen"),
        ("de", '"Lehrer:innen"', "star", "Lehrer*innen"),
        ("de", "Kollegen", "colon", "Kolleg:innen"),
        ("de", "Email", "mail", "E-Mail"),
        ("zh", "图书馆", "traditional", "圖書館"),
        ("zh", '"书馆今天"', "traditional", "圖書館今天"),
        ("zh", "銀行", "simplified", "银行"),
        ("zh", "「貸款利率」", "simplified", "贷款"),
        ("hr", "Zadar", "zadar", "Zadru"),
        ("hr", "Sisak", "sisak", "Sisku"),
        ("hr", "gradani", "people", "Građani"),
    ],
)
def test_the_best_hit_and_its_highlight(indexes, method, code, query, best, highlight):
    hit = indexes[code].search(query, method=method)[0]
    assert hit.id == best
    assert highlight in "".join(marked(hit))


@pytest.mark.parametrize(
    ("code", "query", "found"),
    [
        ("en", '"C#"', {"sharp"}),
        ("en", '"C"', {"c", "sharp", "plus"}),
        ("en", '".NET"', {"dotnet"}),
        ("en", '"type A-"', {"negative"}),
        ("en", "roses", {"flower"}),
        ("en", "34", set()),
        ("en", "saw", {"see", "seen", "tool"}),
        ("en", "sharpen the saw for the tall dry pine", {"tool", "seen"}),
        ("de", "innen", {"inside"}),
        ("de", "hören", {"hear"}),
    ],
)
def test_all_that_has_the_word(indexes, code, query, found):
    assert set(ids(indexes[code].search(query, method="bm25"))) == found


def test_a_form_of_two_words_comes_before_the_other_forms(indexes, method):
    assert set(ids(indexes["en"].search("saw", 2, method=method))) == {"seen", "tool"}


@pytest.mark.parametrize("quote", ["", '"'])
@pytest.mark.parametrize(
    ("words", "best"),
    [
        *((words, "link") for words in ("otter", "beaver", "example.org", "wiki otter")),
        *((words, "host") for words in ("jane doe", "harbour", "doe@mail", "lighthouse.io")),
        *((words, "time") for words in ("U.S.", "U. S.", "30", "at 3:30 today")),
    ],
)
def test_a_word_within_an_address_or_a_code(indexes, method, quote, words, best):
    hit = indexes["en"].search(quote + words + quote, method=method)[0]
    assert hit.id == best and hit.highlights


def test_the_word_itself_is_found_among_very_many_of_its_relatives(tmp_path, method):
    documents = [Document(str(n), "Silicon melts.") for n in range(700)]
    index = Index.build([*documents, Document("own", "Some silicones seal baths.")], tmp_path)
    assert index.search("silicone", method=method)[0].id == "own"


@pytest.mark.parametrize("phrase", ["interest rate", "Interest rates"])
def test_the_paragraphs_of_a_phrase_have_it_in_any_inflection(indexes, phrase):
    assert ids(indexes["en"].paragraphs(phrase)) == ["rates", "rate"]


def test_the_paragraphs_of_a_word_have_any_of_its_lemmas(indexes):
    assert ids(indexes["en"].paragraphs("saw")) == ["see", "seen", "tool"]


class TestOwnLists:
    TEXTS = (Document("will", "Her will was read."), Document("acme", "Acme sells anvils."))

    def test_they_are_kept_for_queries_and_updates(self, tmp_path, method):
        Index.build(self.TEXTS, tmp_path, words=["will"], stop_words=["ACME"])
        index = Index.build([Document("later", "A new will, by Acme.")], tmp_path)
        assert index.rules.options[:2] == (("will",), ("ACME",))
        assert set(ids(index.search("will", 2, method=method))) == {"will", "later"}
        assert ids(index.search("acme anvils", method="bm25")) == ["acme"]
        assert set(ids(index.search('"acme"', method=method))) == {"acme", "later"}

    def test_a_change_analyses_the_stored_paragraphs_again(self, tmp_path):
        (tmp_path / "gone.txt").write_text("Acme sells anvils.")
        Index.build(tmp_path / "gone.txt", tmp_path / "index")
        (tmp_path / "gone.txt").unlink()
        for stop_words, count in ((["anvils"], 0), (None, 0), ([], 1)):
            added = [Document("other", "Nothing.")]
            index = Index.build(added, tmp_path / "index", stop_words=stop_words)
            assert len(index.search("anvil", method="bm25")) == count

    def test_they_reach_another_process(self, tmp_path):
        def mapper(function, parts):
            return map(pickle.loads(pickle.dumps(function)), parts)

        index = Index.build(self.TEXTS, tmp_path, stop_words=["anvils"], mapper=mapper)
        assert index.search("anvil", method="bm25") == []

    @pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
    def test_a_list_as_people_save_it(self, tmp_path, encoding):
        lines = (
            "# 我们的词典\r\n\r\n量子烤面包机 300 nz\r\n蓝鲸云 5\r\n小明的店 n\r\n  X光门\t7\r\n"
        )
        (path := tmp_path / "words.txt").write_bytes(lines.encode(encoding))
        text = "小明的店有量子烤麵包機、蓝鲸云和X光门。"
        words = [word.text for word in ps.analyze(text, "zh", words=path)]
        assert words == ["小明的店", "有", "量子烤麵包機", "蓝鲸云", "和", "X光门"]
        assert words != [word.text for word in ps.analyze(text, "zh")]

    def test_comments_and_further_columns_are_no_stop_words(self, tmp_path):
        (path := tmp_path / "stop.csv").write_text('| Snowball\ncats | pets\n"dogs",12\nC#\n')
        words = ps.analyze("Cats, dogs, pets, C# and C", stop_words=path)
        assert [word.text for word in words if not word.is_stop] == ["pets", "C"]

    def test_bad_lists(self, tmp_path):
        with pytest.raises(ps.NotFoundError, match="no file"):
            ps.analyze("cat", words=tmp_path / "none.txt")
        with pytest.raises(ps.InputError, match="strings"):
            ps.analyze("cat", stop_words=["dog", 3])
        with pytest.warns(ps.PolysemeWarning, match='"of course"'):
            ps.analyze("cat", stop_words=["of course"])
