import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from polyseme.text.languages import get_language
from polyseme.text.occurrences import Target

# Each use is in square brackets.
CASES = [
    ("en", "apple", "[Apples], an [apple]'s core, [APPLE]-pie and a pineapple."),
    ("en", "interest rate", "[Interest rates] rose: [interest-rate] risk. Of interest. Rate it."),
    ("en", "interest rates", "The [interest\nrate] and [interest rates], not interest, rates."),
    ("en", "tea leaves", "A [tea leaf] among [tea leaves]."),
    ("en", "leaf", "The [leaves] of the tree fell. She leaves her home at noon."),
    ("en", "organ", "Organic [organs]."),
    ("en", "chatbot", "Two [chatbots]."),
    ("en", "cooperate", "They [co-operated] and [cooperate]."),
    ("en", "co-operate", "They [cooperated] and [co-operate]."),
    ("en", "e-mail address", "[Email addresses] and an [e-mail address]."),
    ("en", "government", "The [gov-\nernment] fell."),
    ("en", "B-52", "A [B52], a [B-52] and a B-5."),
    ("en", "C", "[C], not C++ or C#."),
    ("en", "Yahoo! Mail", "Use [Yahoo! Mail] or [yahoo mail]."),
    ("en", "St. Louis", "[St Louis] is [St. Louis]."),
    ("en", "McDonald's", "At [McDonald’s]."),
    ("de", "stattfinden", "Es [findet] heute statt. Es hat [stattgefunden]. Er findet es."),
    ("de", "findet statt", "Es wird [stattfinden]."),
    ("de", "finden", "Es findet heute statt. Er [findet] es."),
    ("de", "Einfuhr", "Die [Ein]- und Ausfuhr."),
    ("de", "rotes Kreuz", "Beim [Roten Kreuz]."),
    ("hr", "kamatna stopa", "Rast [kamatnih stopa]."),
    ("zh", "苹果", "[蘋果]公司和红[苹果]。苹，果"),
    ("zh", "蘋果", "[苹果]很甜…[蘋果]"),
    ("zh", "我的祖国", "我爱[我的祖國]。"),
    ("zh", "马克·吐温", "[马克·吐温]就是[馬克吐溫]。"),
    ("zh", "水", "[水]和水果"),
    ("zh", "big apple", "纽约是[Big Apple]。"),
]


def marked(text, spans):
    for start, end in reversed(spans):
        text = f"{text[:start]}[{text[start:end]}]{text[end:]}"
    return text


@pytest.mark.parametrize(("code", "word", "expected"), CASES)
def test_every_use_is_found(code, word, expected):
    text = expected.replace("[", "").replace("]", "")
    assert marked(text, Target(word, get_language(code)).spans(text)) == expected


@pytest.mark.parametrize(
    ("code", "word", "text", "written"),
    [("en", "leaf", "She leaves her home.", "leaves"), ("zh", "水", "吃水果", "水")],
)
def test_a_word_that_must_be_there_is_found_in_any_reading(code, word, text, written):
    [(start, end)] = Target(word, get_language(code), is_certain=True).spans(text)
    assert text[start:end] == written


def test_the_word_as_given_is_preferred():
    target = Target("bank", get_language("en"))
    doc = target.language.read(["Banks bank.", "None.", "Two banks, three banks."])
    found = target.one_each(doc, target.find(doc))
    assert (found.texts.tolist(), found.starts.tolist()) == ([0, 2], [6, 4])


@settings(max_examples=60)
@given(st.sampled_from(CASES), st.data())
def test_a_batch_gives_what_each_text_does(case, data):
    code, word, sample = case
    pieces = st.sampled_from([word, word[:1], word[1:], sample, " ", "-", "."]) | st.text(
        max_size=2
    )
    texts = data.draw(st.lists(st.lists(pieces, max_size=4).map("".join), max_size=4))
    target = Target(word, get_language(code))
    found = target.find(target.language.read(texts))
    alone = [(n, *span) for n, text in enumerate(texts) for span in target.spans(text)]
    assert list(zip(*found[:3], strict=True)) == alone
    assert all(0 <= start < end <= len(texts[n]) for n, start, end in alone)
