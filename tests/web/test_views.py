"""Every view, in headless Chromium."""

from pathlib import Path
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

TEXT = "😀 She sat on the bank of the river, and watched the boats."
VIEWS = {
    "read": {"text": f"{TEXT} {'Unbreakable' * 12}"},
    "word": {"word": "bank"},
    "compare": {"a": "violin", "b": "trumpet"},
    "lattice": {"words": "precipitation, rain, drizzle, downpour, snow, sleet"},
    "senses": {"word": "bank"},
    "search": {"query": "bank"},
}
ARABIC_VIEWS = {
    "read": {"text": "عين ماء، أذن"},
    "word": {"word": "عين"},
    "compare": {"a": "عين", "b": "أذن"},
    "lattice": {"words": "عين، أذن، عضو"},
}
LAYOUT_FAULTS = Path(__file__).with_name("layout_faults.js").read_text("utf-8")


@pytest.fixture(scope="module")
def tab(browser):
    expect.set_options(timeout=20_000)
    return browser.new_page()


@pytest.fixture
def page(tab, address, bare_address):
    """No test may raise an error in the page, break its policy, or reach beyond the servers."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda line: "Failed to load" in line.text or faults.append(line.text),
        "request": lambda to: to.url.startswith((address, bare_address)) or faults.append(to.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    tab.set_viewport_size({"width": 1200, "height": 800})
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not faults


@pytest.fixture
def visit(page, address):
    def visit(view, server=address, **state):
        page.goto(f"{server}/{view}?{urlencode(state)}")
        page.wait_for_selector("#result[aria-busy=false]")

    return visit


@pytest.mark.parametrize(
    ("view", "state", "direction"),
    [(view, state, "ltr") for view, state in VIEWS.items()]
    + [(view, state | {"lexicon": "arabic"}, "rtl") for view, state in ARABIC_VIEWS.items()],
)
def test_layout_wide_and_narrow(page, visit, view, state, direction):
    visit(view, **state)
    expect(page.locator("nav [aria-current]")).to_have_text(view.title())
    assert page.locator(".card").count() and not page.locator("#result > .problem").count()
    assert page.evaluate("document.dir") == direction
    for mirrored in ("ltr", "rtl"):
        page.evaluate("(direction) => document.dir = direction", mirrored)
        for width in (1200, 320):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate(LAYOUT_FAULTS) == [], (mirrored, width)


def test_colours_follow_the_system(page, visit):
    visit("read")
    colours = set()
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        colours.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(colours) == 2


def test_read_tags_what_is_typed_and_offers_alternatives(page, visit):
    visit("")
    page.get_by_label("Text").fill(TEXT)
    words = page.locator(".token .written")
    expect(words).to_have_text(["sat", "bank", "river,", "watched", "boats."])
    words.nth(1).click()
    expect(page.locator(".alternatives h1")).to_have_text("bank")
    confidence = page.locator(".token .confidence").nth(1).inner_text()
    expect(page.locator(".alternatives .number").first).to_have_text(confidence)
    page.reload()
    expect(page.locator(".alternatives h1")).to_have_text("bank")
    page.get_by_role("link", name="bank.n.03").click()
    expect(page.get_by_label("Relations of bank.n.03")).to_have_attribute("aria-expanded", "true")
    page.go_back()
    expect(page.get_by_label("Text")).to_have_value(TEXT)


def test_a_text_too_long_for_an_address_survives_a_reload(page, visit):
    visit("read")
    page.get_by_label("Text").fill(("Dogs." + " " * 30) * 1010)
    expect(page.locator(".token")).to_have_count(1000)
    page.reload()
    page.locator(".columns > section > .more").click()
    expect(page.locator(".token")).to_have_count(1010)
    assert len(page.url) < 100


def test_arrows_follow_the_direction_of_the_text(page, visit):
    visit("read", lexicon="arabic", **ARABIC_VIEWS["read"])
    first, second = (page.locator(".token").nth(n) for n in range(2))
    assert first.bounding_box()["x"] > second.bounding_box()["x"]
    first.press("ArrowLeft")
    expect(second).to_be_focused()
    expect(page.locator(".alternatives h1")).to_have_text("ماء")


def test_word_by_keyboard_alone(page, visit):
    visit("read")
    page.keyboard.press("2")
    expect(page.get_by_label("Word")).to_be_visible()
    page.keyboard.press("/")
    page.keyboard.type("dogs\n")
    expect(page.locator(".nearest li")).to_have_count(10)
    assert page.url.endswith("/word?word=dogs")
    page.get_by_label("is a kind of").focus()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".tree").get_by_role("link", name="carnivore")).to_be_visible()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("carnivore")


def test_a_profile_is_bars_in_proportion(page, visit, api):
    visit("word", word="bank")
    shares = page.locator(".profile .tree > ul > li > .row .bar").evaluate_all(
        "(all) => all.map((b) => parseFloat(getComputedStyle(b, '::before').width) / b.clientWidth)"
    )
    expected = [concept["share"] for concept in api("profile", word="bank")["concepts"]]
    assert shares == pytest.approx(expected, abs=0.02)


def test_a_mistake_is_explained(page, visit):
    visit("word", word="bnak")
    expect(page.get_by_role("alert")).to_contain_text("Did you mean bank")


def test_a_word_of_another_lexicon_leads_there(page, visit):
    for view, state in ("word", {"word": "عين"}), ("read", {"text": "عين ماء، أذن عضو ينبوع"}):
        visit(view, **state)
        assert "--language" not in page.locator("#result").inner_text()
        page.get_by_role("link", name="Try arabic").click()
        expect(page.locator("h1")).to_have_text("عين")


def test_on_a_phone_the_first_hit_is_in_sight(page, visit):
    page.set_viewport_size({"width": 360, "height": 500})
    visit("search", query="bank")
    expect(page.locator(".passage").first).to_be_in_viewport()


def test_compare_shows_the_relation_and_each_measures_path(page, visit):
    visit("compare", a="dog.n.01", b="animal.n.01")
    expect(page.locator("h1")).to_have_text("dog.n.01 is narrower than animal.n.01")
    page.get_by_role("button", name="shortest path").click()
    expect(page.locator("[aria-pressed=true] .number")).to_have_text("0.33")
    expect(page.locator(".step a")).to_have_text(["animal", "domestic animal", "dog"])
    assert "measure=path" in page.url
    page.get_by_role("link", name="Swap").click()
    expect(page.locator("h1")).to_contain_text("is broader than")


def test_lattice_has_both_labels_and_lists_a_concept(page, visit):
    visit("lattice", words="big huge enormous")
    naming = page.locator(".concept", has=page.locator(".objects", has_text="big"))
    expect(naming).to_have_count(1)
    page.get_by_label("Full labels").check()
    expect(naming.nth(1)).to_be_visible()
    page.reload()
    expect(page.get_by_label("Full labels")).to_be_checked()
    naming.last.click()
    page.locator(".concept-detail").get_by_role("link", name="big").first.click()
    expect(page.locator("h1")).to_have_text("big")


def test_senses_have_counts_beside_their_paragraphs(page, visit, api):
    found = api("senses", {"word": "bank"})
    visit("senses", word="bank")
    roots = page.locator(".tree > ul > li > .row .option")
    counts = [str(len(sense["paragraphs"])) for sense in found["senses"]]
    expect(roots.locator(".number:not(.share)")).to_have_text(counts)
    roots.nth(1).click()
    page.reload()
    texts = [found["paragraphs"][n]["text"] for n in found["senses"][1]["paragraphs"]]
    expect(page.locator(".passage")).to_have_text(texts)
    expect(page.locator("mark")).to_have_text(["bank"] * len(texts))


def test_search_highlights_filters_and_pages(page, visit, api):
    visit("search", query="automobile")
    expect(page.locator(".passage").first.locator("mark")).to_have_text(["car"])
    page.get_by_label("Query").fill("bank")
    page.get_by_label("Query").press("Enter")
    page.get_by_role("link", name="Next").click()
    expect(page.locator(".source .number").first).to_have_text("11")
    page.locator("aside").get_by_role("link", name="bank.n.01").click()
    hits = api("search", query="bank", sense="bank.n.01")["hits"]
    expect(page.locator(".passage")).to_have_text([hit["snippet"] for hit in hits])
    page.locator(".source").get_by_role("link", name="Read").first.click()
    expect(page.get_by_label("Text")).to_have_value(hits[0]["text"])


def test_users_text_stays_text(page, visit, api, markup):
    for view, state in [
        ("read", {"text": f"A dog. {markup}"}),
        ("word", {"word": markup}),
        ("word", {"word": "ماء", "lexicon": "arabic"}),
        ("lattice", {"words": "ماء", "lexicon": "arabic"}),
        ("search", {"query": "automobile"}),
    ]:
        visit(view, **state)
        assert "<" in page.locator("#result").text_content(), view
        assert not page.locator("main img, main script").count()
        assert page.evaluate("window.ran") is None
    senses = api("senses", {"word": "bank"})["senses"]
    [node] = [place for place, sense in enumerate(senses) if 24 in sense["paragraphs"]]
    visit("senses", word="bank", node=node)
    expect(page.locator(".source strong").filter(has_text=markup)).to_have_text(markup)


def test_with_no_options_each_view_works_or_says_what_it_needs(page, visit, bare_address):
    visit("", bare_address)
    for view in ("Read", "Word", "Compare", "Lattice", "Senses"):
        page.locator("nav").get_by_role("link", name=view).click()
        page.locator(f".{view.lower()}-view .welcome .chip").first.click()
        expect(page.locator(".card").first).to_be_visible()
    page.locator("nav").get_by_role("link", name="Search").click()
    expect(page.locator("pre")).to_contain_text("polyseme serve --index")
    page.locator("nav").get_by_role("link", name="Word").click()
    expect(page.locator("pre")).to_contain_text("polyseme serve --profiles")
