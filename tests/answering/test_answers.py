import pytest

from polyseme import InputError, Lexicon, LimitError
from polyseme.answering import Answerer, ask

FORECAST = (
    "Jugo is going to blow today with occasional rain on the Adriatic coast. "
    "Tomorrow, bura is a possibility."
)
PROGNOZA = "Danas će puhati jugo s povremenom kišom na jadranskoj obali. Sutra je moguća bura."
PAPER = [
    "Does široko blow on the Adriatic coast?",
    "Is there precipitation on the Adriatic coast?",
    "Is wind going to blow tomorrow?",
]


def cases(table):
    """A text on a line, and indented below it its questions, each with its answer."""
    for line in table.strip().splitlines():
        if not line.startswith(" "):
            text = line.replace("\\n", "\n")
        else:
            question, answer = line.strip().split("? ")
            yield text, question + "?", answer


ENGLISH = f"""
{FORECAST}
  Does široko blow on the Adriatic coast? yes
  Is there precipitation on the Adriatic coast? yes
  Is wind going to blow tomorrow? yes
  is it raining on the coast today? yes
  Is there rain? yes
  Is there rain tomorrow? unknown
  Will bura blow today? unknown
  Is there snow today? unknown
  Is there rain in Zagreb? unknown
  Is there rain on the Atlantic coast? unknown
  Is there heavy rain today? unknown
  Are there wind and rain today? yes
  Are there wind and snow today? unknown
  Is there snow or rain today? yes
  Isn't it raining today? yes
  What is going to blow today? jugo
  Which wind will blow tomorrow? bura
  What is the weather tomorrow? bura
  What will the weather be like today? jugo, occasional rain
  Where will it rain? Adriatic coast
  When will bura blow? tomorrow
  When is it windy? today, tomorrow
  Where will bura blow? unknown
Rain: none.
  Is there rain? no
Rain today: no.
  Is there rain? no
  Is there rain tomorrow? unknown
Rainfall: 0 mm.
  Is there rain? no
Rain: none today, snow: 10.0 cm, hail: 0.
  Is there rain? no
  Is there snow? yes
  Is there hail? no
Snow: 0 to 5 cm.
  Is there snow? yes
There will be precipitation today.
  Will it rain today? unknown
No rain today.
  Will it rain today? no
  Is there drizzle? no
  Is there precipitation today? unknown
  Will it rain tomorrow? unknown
  Is there no rain today? yes
  When will it rain? unknown
It won't snow in Croatia, and there will be no precipitation on Monday.
  Will it snow in Zagreb? no
  Will it rain on Monday? no
  Will it rain on Tuesday? unknown
Rain in Zagreb and snow in Split.
  Is there snow in Zagreb? unknown
  Is there rain in Split? unknown
  Is there snow in Dalmatia? yes
  Where is there precipitation? Zagreb, Split
Rain today, snow tomorrow.
  Will it rain tomorrow? unknown
  Will it snow today? unknown
Rain in Zagreb and snow tomorrow.
  Will it rain tomorrow? unknown
  Will it snow in Zagreb? unknown
Rain and snow in Zagreb and Split today.
  Is there rain in Split today? yes
  Is there snow in Zagreb today? yes
Rain in Zagreb today and in Split tomorrow.
  Will it rain in Zagreb tomorrow? unknown
  When will it rain in Split? tomorrow
No rain, snow or hail tomorrow, but strong wind.
  Will it snow tomorrow? no
  Will it rain tomorrow? no
  Will it be windy tomorrow? yes
No rain in Split or snow in Zagreb.
  Is there snow in Zagreb? no
Rain and snow are not expected today.
  Will it rain today? no
Neither rain nor snow will fall today.
  Will it snow today? no
Wind and no rain on Friday.
  Is there wind? yes
  Is there rain? no
It will rain tomorrow, not today.
  Will it rain today? no
  Will it rain tomorrow? yes
Sunny today without wind.
  Is there sunshine today? yes
  Is there wind today? no
Rain everywhere except in Split.
  Is there rain in Split? no
Rain today, but tomorrow, snow.
  Will it rain tomorrow? unknown
  Will it snow tomorrow? yes
Today and tomorrow, fog.
  Is there fog today? yes
Tomorrow, showers in the morning and sun in the afternoon.
  Will it rain tomorrow morning? yes
  Will it rain tomorrow afternoon? unknown
  Will it rain this morning? unknown
Rain tonight. Snow the day after tomorrow. Fog next week. Hail after Monday near Zagreb.
  Will it rain today? yes
  Will it snow tomorrow? unknown
  Will there be fog this week? unknown
  When will there be fog? next week
  Will it hail on Monday? unknown
  Will it hail in Zagreb? unknown
Snow may fall on 5 May.
  Will it snow on May 5? yes
  Will it snow on 6 May? unknown
Zagreb: rain\\nSplit: sunny
  Is there rain in Zagreb? yes
  Is there rain in Split? unknown
Will it rain today? Nobody knows.
  Will it rain today? unknown
A poodle is in the garden and the cat is in the kitchen.
  Is there a dog in the garden? yes
  Is there a dog in the kitchen? unknown
  Which animal is in the kitchen? cat
  Where is the dog? garden
The dog chased a squirrel in Paris yesterday.
  Did an animal chase a rodent in France? yes
  Did the squirrel chase a dog? unknown
  Did the dog chase a squirrel in London? unknown
  Is there a person in Paris? unknown
  What did the dog chase? squirrel
  Who chased the squirrel? dog
Mary bought a car on Monday.
  Did Mary purchase an automobile? yes
  Who bought a vehicle? Mary
London will have a mistral. Rain in New York.
  Is there wind in England? yes
  Is there rain in York? unknown
It rained in London. The fog will clear by noon. Farmers hope for snow. Bring a storm jacket.
  Did it rain in London? yes
  Will it rain in London? unknown
  Will there be fog at noon? unknown
  Will it snow? unknown
  Is there a storm? unknown
The rain has not stopped. There is a 0% chance of snow. If it hails, we stay.
  Is it raining? unknown
  Will it snow? no
  Will it hail? unknown
The cat was chased by the dog. The owner of the horse left.
  Did the dog chase the cat? yes
  Did the cat chase the dog? unknown
  Was the dog chased? unknown
  Is the dog a cat? unknown
  Who chased the cat? dog
  Did the horse leave? unknown
Anna wants to buy a house. Jim told Sara to leave. Not all students passed.
  Did Anna buy a house? unknown
  Does Anna want to buy a house? yes
  Did Sara leave? unknown
  Did students pass? unknown
Prices rose. Shares went up. Mary has two dogs. The train leaves at 5 pm.
  Did prices fall? unknown
  Did shares go down? unknown
  Does Mary have a dog? yes
  Is Mary a dog? unknown
  Does the train leave at 5 am? unknown
Ann bought bread and milk. Tom and Jerry live in Texas. Zagreb is larger than Split.
  Did Ann buy milk? yes
  Does Tom live in Texas? yes
  Is Split larger than Zagreb? unknown
The company met Mr Drake. There was no change in rates.
  Was there a party? unknown
  Is there a bird? unknown
  Did Texaco file for bankruptcy? unknown
Alice flew from Paris to Rome.
  Did Alice fly to Rome? yes
  Did Alice fly from Rome to Paris? unknown
"""

CROATIAN = f"""
{PROGNOZA}
  Puše li široko na jadranskoj obali? yes
  Ima li oborina na jadranskoj obali? yes
  Hoće li sutra puhati vjetar? yes
  Hoće li sutra padati kiša? unknown
  Pada li kiša u Zagrebu? unknown
  Koji vjetar puše danas? jugo
  Što će sutra puhati? bura
  Kada će puhati bura? sutra
  Gdje pada kiša? jadranskoj obali
Danas neće biti kiše ni snijega.
  Hoće li danas padati kiša? no
  Hoće li danas padati snijeg? no
  Ima li danas oborina? unknown
U Splitu pljuskovi, a u Zagrebu 5. svibnja magla.
  Ima li kiše u Dalmaciji? yes
  Ima li kiše u Zagrebu? unknown
  Ima li magle u Zagrebu? yes
Jučer je padala kiša. Nadamo se snijegu. Bura će prestati.
  Je li padala kiša? yes
  Hoće li padati kiša? unknown
  Ima li snijega? unknown
  Hoće li puhati bura? unknown
"""


@pytest.mark.parametrize(("text", "question", "answer"), list(cases(ENGLISH)))
def test_english(text, question, answer):
    assert ask(question, text, method="slots").answer == answer
    if answer in ("yes", "no", "unknown"):
        assert ask(question, text).answer == answer


@pytest.mark.parametrize(("text", "question", "answer"), list(cases(CROATIAN)))
def test_croatian(text, question, answer):
    assert ask(question, text, language="hr").answer == answer


def test_without_matching_none_of_the_papers_questions_is_yes():
    literal = Answerer(matching=False)
    assert [literal(question, FORECAST).answer for question in PAPER] == ["unknown"] * 3
    assert literal("Is it raining today?", FORECAST).answer == "yes"


def test_the_evidence_is_quoted_and_a_hedge_reported():
    answer = ask(PAPER[2], FORECAST)
    assert (answer.evidence, answer.hedge) == ("Tomorrow, bura is a possibility.", "possibility")
    assert ask(PAPER[0], FORECAST).hedge is None
    assert ask("Is there snow?", FORECAST).evidence == ""
    assert ask("Will it snow?", ["Snow is possible.", "It will snow."]).hedge is None
    unlikely = ask("Will it rain?", "Rain is unlikely.")
    assert (unlikely.answer, unlikely.hedge) == ("no", "unlikely")


def test_a_yes_is_found_after_many_noes():
    assert ask("Will it rain?", "No rain today. " * 30 + "Rain tomorrow.").answer == "yes"


def test_a_template_of_ones_own_with_a_plain_dictionary(tmp_path):
    (tmp_path / "faults.txt").write_text("fault 1. outage 2. leak\noutage 1. fault\n")
    (tmp_path / "plant.toml").write_text('dictionary = "faults.txt"\ntime = ["night shift"]\n')
    answerer = Answerer(tmp_path / "plant.toml")
    text = "An outage in hall B during the night shift."
    assert answerer("When was there a fault?", text).answer == "night shift"
    assert answerer("Was there a leak?", text).answer == "unknown"


def test_a_lexicon_of_ones_own():
    lexicon = Lexicon.from_records([{"word": "glorp", "synonyms": ["zib"]}])
    assert ask("Is there zib today?", "Glorp today.", lexicon).answer == "yes"


@pytest.mark.parametrize(
    ("content", "message"),
    [("plase = 'x'", "Did you mean place"), ("time = 3", "in quotes"), ("time = [", "TOML")],
)
def test_a_bad_template_is_explained(tmp_path, content, message):
    (tmp_path / "bad.toml").write_text(content)
    with pytest.raises(InputError, match=message):
        Answerer(tmp_path / "bad.toml")


def test_bad_questions_are_explained():
    for question, message in [("", "names no thing"), ("Why is it raining?", "cannot be answered")]:
        with pytest.raises(InputError, match=message):
            ask(question, FORECAST, method="slots")
    with pytest.raises(LimitError):
        ask("rain " * 100, FORECAST)
    with pytest.raises(InputError, match="`template=`"):
        Answerer(language="de")
    assert ask("Is there rain?", "").answer == "unknown"
