"""Writing English: the one right form of a lemma, and a sentence with a word replaced.

`inflection.py` lists every spelling that a reader may meet. Where usage is divided, this file
writes the American one. Forms go by their Penn Treebank tags.
"""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from polyseme.text.language import word_set
from polyseme.text.pos import ADJ, ADP, ADV, CCONJ, DET, NOUN, NUM, PERSON, PRON, PROPN, VERB

if TYPE_CHECKING:
    from polyseme.text.doc import Doc


def _table(entries: str) -> dict[str, list[str]]:
    return {entry.split("/")[0]: entry.split("/")[1:] for entry in entries.split()}


_PASTS = _table("""
    arise/arose/arisen awake/awoke/awoken be/was/been bear/bore/borne beat/beat/beaten
    begin/began/begun bend/bent bet/bet bid/bid bind/bound bite/bit/bitten bleed/bled
    blow/blew/blown break/broke/broken breed/bred bring/brought build/built burst/burst buy/bought
    cast/cast catch/caught choose/chose/chosen cling/clung come/came/come cost/cost creep/crept
    cut/cut deal/dealt dig/dug do/did/done draw/drew/drawn drink/drank/drunk drive/drove/driven
    dwell/dwelt eat/ate/eaten fall/fell/fallen feed/fed feel/felt fight/fought find/found flee/fled
    fling/flung fly/flew/flown forbid/forbade/forbidden forget/forgot/forgotten
    beget/begot/begotten forsake/forsook/forsaken freeze/froze/frozen get/got/gotten
    give/gave/given go/went/gone grind/ground grow/grew/grown hang/hung have/had hear/heard
    hew/hewed/hewn hide/hid/hidden hit/hit hold/held hurt/hurt keep/kept kneel/knelt
    know/knew/known lay/laid lead/led leave/left lend/lent let/let lie/lay/lain light/lit lose/lost
    make/made mean/meant meet/met pay/paid put/put quit/quit read/read rend/rent rid/rid
    ride/rode/ridden ring/rang/rung rise/rose/risen run/ran/run say/said see/saw/seen seek/sought
    sell/sold send/sent set/set sew/sewed/sewn shake/shook/shaken shear/sheared/shorn shed/shed
    shine/shone shoe/shod shoot/shot show/showed/shown shrink/shrank/shrunk shut/shut
    sing/sang/sung sink/sank/sunk sit/sat slay/slew/slain sleep/slept slide/slid sling/slung
    slink/slunk slit/slit smite/smote/smitten sow/sowed/sown speak/spoke/spoken speed/sped
    spend/spent spin/spun spit/spat split/split spread/spread spring/sprang/sprung stand/stood
    steal/stole/stolen stick/stuck sting/stung stink/stank/stunk strew/strewed/strewn
    stride/strode/stridden strike/struck string/strung strive/strove/striven swear/swore/sworn
    sweep/swept swell/swelled/swollen swim/swam/swum swing/swung take/took/taken teach/taught
    tear/tore/torn tell/told think/thought throw/threw/thrown thrust/thrust tread/trod/trodden
    wake/woke/woken wear/wore/worn weave/wove/woven weep/wept win/won wind/wound wring/wrung
    write/wrote/written
""")
"""The past, and then the participle if that differs."""
_PREFIX = re.compile(
    "be|fore?|in|inter|mis|off|out|over|par|pre|re|sub|un|under|up|way|with"
    "|baby|co|back|broad|gain|ghost|proof|sight|tele|type|web"
)
_REGULAR = word_set("behave belay belie relay")
"""They only look like a prefix and an irregular verb."""
_PLURALS = _table("""
    addendum/addenda alga/algae alumna/alumnae alumnus/alumni appendix/appendices axis/axes
    automaton/automata bacillus/bacilli bacterium/bacteria cactus/cacti codex/codices
    corpus/corpora cortex/cortices criterion/criteria curriculum/curricula datum/data
    elf/elves erratum/errata fungus/fungi ganglion/ganglia genus/genera helix/helices
    larva/larvae locus/loci louse/lice matrix/matrices medium/media memorandum/memoranda
    millennium/millennia nebula/nebulae nucleus/nuclei ovum/ova ox/oxen passerby/passersby
    person/people phenomenon/phenomena phylum/phyla pupa/pupae quantum/quanta quiz/quizzes
    radius/radii life/lives stimulus/stimuli stratum/strata taxon/taxa vertebra/vertebrae
    spectrum/spectra vertex/vertices vortex/vortices
""")
_PLURAL_ENDINGS = _table("""
    child/children foot/feet goose/geese mouse/mice tooth/teeth man/men calf/calves half/halves
    hoof/hooves knife/knives leaf/leaves loaf/loaves scarf/scarves self/selves sheaf/sheaves
    shelf/shelves thief/thieves wharf/wharves wife/wives wolf/wolves sis/ses
""")
_PLURAL_ENDING = re.compile(f"(?:{'|'.join(_PLURAL_ENDINGS)})$")
_PLAIN_PLURALS = word_set("""
    caiman doberman german human mongoose nonhuman norman ottoman roman shaman superhuman talisman
    czech epoch eunuch loch matriarch monarch oligarch patriarch stomach tech triptych
""")
_ALWAYS_PLURAL = word_set("cattle clergy people personnel police vermin") | {
    plural for (plural,) in _PLURALS.values()
}
_UNCHANGING = re.compile(
    r"(?:.*(?:fish|sheep|deer|ese|ware|people|folk|jamas)|(?:air|space|water|hover)craft|bison"
    r"|moose|offspring|salmon|swine|trout|chassis|percent|yen|yuan|children|men|women"
    r"|.*[^aiousn]s|.*[^e]ns)$"
)
_O_ES = re.compile(
    r"(?:buffalo|cargo|domino|echo|embargo|hero|mango|mosquito|motto|potato|tomato|tornado|torpedo"
    r"|veto|volcano)$"
)
_GRADES = _table("""
    good/better/best well/better/best bad/worse/worst badly/worse/worst ill/worse/worst
    far/farther/farthest many/more/most much/more/most little/less/least shy/shyer/shyest
    sly/slyer/slyest
""")
_GRADED = {form for forms in _GRADES.values() for form in forms}
_TWO_SYLLABLES_GRADED = word_set("clever mellow narrow quiet shallow")
_NOT_GRADED = word_set("fake fun just like prime real right worth wrong")
_ONE_SYLLABLE = re.compile("(?:s?qu|y|[^aeiouy])*[aeiouy]+[^aeiouy]*e?$")
_TWO_SYLLABLES = re.compile("(?:un)?[^aeiouy]*[aeiouy]+[^aeiouy]+(?:e?ly|y|le)$")
_SHORT_SYLLABLE = re.compile("(?:qu|[^aeiou]|^)[aeiou][bdgklmnprstvz]$")
_STRESSED_END = re.compile(
    "(?:(?<!li)(?<!vo)mit|(?:con|de|in|pre|re|trans)fer|cur|[mxoes]pel|trol|(?:ex|re)[cb]el|extol"
    "|annul|abet|abhor|abut|acquit|allot|aver|begin|debar|debug|demur|deter|^inter|disbar|embed"
    "|entrap|equip|format|get(?<!budget)(?<!fidget)(?<!target)|forbid|handicap|kidnap|gram|rebut"
    "|recap|regret|log(?<!catalog)|step|stop|drop|strap|zag|leg|frog|sit(?<=babysit))$"
)
_STRESSED_VERB = re.compile("(?:be|dis|mis|off|out|over|pre|re|un|under|up)(.{3,})")
_UNSTRESSED = word_set("beckon better render reckon reason bellow belong")
_CONSONANT_Y = re.compile("(?:[^aeiou]|qu)y$")
_AFTER_A_NOUN = word_set("at by de for from in of on to with")
_PARTICLES = word_set("apart aside away back down off out together up")
_OBJECTS = word_set("him it me them us you")
_PERFECT_OR_PASSIVE = word_set("""
    am are be been being get gets getting got had has have having is was were 'm 're 's 've
""")
_BEFORE_A_BARE_VERB = word_set("""
    ca can could did do does may might must shall should to will wo would 'd 'll
""")
_AN = re.compile(
    r"(?!e[uw]|onc?e\b|u[bfkrstv][aeiou]|uni(?![dmn])|unanim|ukr)[aeiou]"
    r"|heir|honest|hono|hour|x\b|8|1[18]\b"
)
_ARTICLE = re.compile(r"\b(an?)(\s+[\"“‘(]?)\Z", re.IGNORECASE)
_WORD = re.compile(r"[^ -]+")


@lru_cache(1 << 16)
def inflect(lemma: str, tag: str) -> str:
    """Of a word, or of the head of a phrase."""
    words = list(_WORD.finditer(lemma))
    if (
        not words
        or tag in ("NN", "VB", "JJ", "RB")
        or (tag[0] in "JR" and lemma.lower() in _GRADED)
    ):
        return lemma
    if tag[0] in "JR" and not (len(words) == 1 and _takes_endings(lemma.lower(), tag)):
        return f"{'more' if tag[2] == 'R' else 'most'} {lemma}"
    head = words[_head([word[0].lower() for word in words], lemma, tag)]
    written, word = head[0], head[0].lower()
    if tag == "NNS" and written != word and (written.isupper() or word.endswith("y")):
        return f"{lemma[: head.end()]}s{lemma[head.end() :]}"  # CDs, Kennedys
    form = {"N": _plural, "V": _conjugated}.get(tag[0], _graded)(word, tag)
    form = written + form[len(word) :] if form.startswith(word) else _cased(form, written)
    return lemma[: head.start()] + form + lemma[head.end() :]


def agreeing(form: str, features: Mapping[str, str]) -> str:
    """Only "be" has more forms than tags."""
    person, is_plural = features.get("Person"), features.get("Number") == "Plur"
    if is_plural or person == "2" or features.get("Mood") == "Sub":
        return re.sub(r"^was\b", "were", form)
    return re.sub(r"^are\b", "am", form) if person == "1" else form


def _head(words: list[str], lemma: str, tag: str) -> int:
    if tag[0] == "V":  # gives up, but double-checks
        return len(lemma.split()[0].split("-")) - 1 if words[-1] not in _PARTICLES else 0
    inner = (n for n, word in enumerate(words[1:-1]) if word in _AFTER_A_NOUN)
    is_first = len(words) == 2 and (
        words[1] in ("general", "martial")
        or (words[0].endswith("er") and words[1] in ("by", "on", "up"))
    )
    return next(inner, 0 if is_first else -1)


def _plural(noun: str, _: str) -> str:
    if noun in _PLURALS:
        return _PLURALS[noun][0]
    if noun in _PLAIN_PLURALS:
        return noun + "s"
    if noun in _ALWAYS_PLURAL or (
        _UNCHANGING.match(noun) and not noun.endswith(("cheese", "cese"))
    ):
        return noun
    if ending := _PLURAL_ENDING.search(noun):
        return noun[: ending.start()] + _PLURAL_ENDINGS[ending[0]][0]
    return noun + "es" if _O_ES.search(noun) else _with_s(noun)


def _with_s(word: str) -> str:
    if _CONSONANT_Y.search(word):
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "z", "sh", "ch")) else "s")


def _conjugated(verb: str, tag: str) -> str:
    if tag == "VBP":
        return "are" if verb == "be" else verb
    if tag == "VBZ":
        has_es = verb.endswith(("do", "go")) or _O_ES.search(verb)
        irregular = {"be": "is", "have": "has", "quiz": "quizzes"}.get(verb)
        return irregular or (verb + "es" if has_es else _with_s(verb))
    if tag == "VBG":
        if verb.endswith("ie"):
            return verb[:-2] + "ying"
        keeps_e = verb.endswith(("ee", "oe", "ye")) or verb in ("be", "singe", "binge")
        return verb + "ing" if keeps_e else _with_ending(verb, "ing")
    for cut in range(len(verb) - 1) if verb not in _REGULAR else ():
        if verb[cut:] in _PASTS and (not cut or _PREFIX.fullmatch(verb[:cut])):
            return verb[:cut] + _PASTS[verb[cut:]][0 if tag == "VBD" else -1]
    return _with_ending(verb, "ed")


def _takes_endings(word: str, tag: str) -> bool:
    if word in _GRADES or word in _TWO_SYLLABLES_GRADED or word == "early":
        return True
    if word in _NOT_GRADED or (tag[0] == "R" and word.endswith("ly")):
        return False
    is_participle = len(word) > 4 and word.endswith("ed")
    return not is_participle and bool(_ONE_SYLLABLE.match(word) or _TWO_SYLLABLES.match(word))


def _graded(word: str, tag: str) -> str:
    is_superlative = tag[2] == "S"
    if word in _GRADES:
        return _GRADES[word][is_superlative]
    return _with_ending(word, "est" if is_superlative else "er")


def _with_ending(word: str, ending: str) -> str:
    if word.endswith("e"):
        return word[:-1] + ending
    if ending != "ing" and _CONSONANT_Y.search(word):
        return f"{word[:-1]}i{ending}"
    if word.endswith(("ic", "ac")) and ending in ("ed", "ing"):
        return f"{word}k{ending}"
    return word + word[-1] * _doubles(word) + ending


def _doubles(word: str) -> bool:
    """A last consonant does, after a short vowel that is stressed."""
    if not _SHORT_SYLLABLE.search(word) or word in _UNSTRESSED or word == "bus":
        return False
    stem = _STRESSED_VERB.fullmatch(word)
    is_compound = stem and _ONE_SYLLABLE.match(stem[1]) and not word.endswith(("el", "en", "er"))
    return bool(is_compound or _ONE_SYLLABLE.match(word) or _STRESSED_END.search(word))


def form_tag(doc: "Doc", first: int, last: int, pos: int, lemmas: Sequence[str]) -> str:
    """The tag of some tokens. `lemmas` are those that they may be a form of, likeliest first."""
    text, opening = doc.texts[doc.owners[first]], doc.text_starts[doc.owners[first]]
    written = text[doc.starts[first] : doc.ends[last]].lower()
    words, lemmas = _WORD.findall(written), [lemma.lower().replace("_", " ") for lemma in lemmas]
    if pos == VERB:
        pairs = zip(words, _WORD.findall(lemmas[0]), strict=False)
        form, base = next(((a, b) for a, b in pairs if a != b), (words[0], words[0]))
        return _verb_tag(doc, int(opening), first, last, form, base)
    is_inflected = any("".join(_WORD.findall(lemma)) != "".join(words) for lemma in lemmas)
    if pos == NOUN:
        is_counted = first > opening and doc.spelling(first - 1).lower() in (
            *("these", "those", "many", "several", "few", "two", "three"),
        )
        is_plural = is_inflected and not written.endswith(("ics", "ss", "news", "series"))
        is_plural |= written in _ALWAYS_PLURAL and written not in ("data", "media")
        return "NNS" if is_plural or (is_counted and inflect(written, "NNS") == written) else "NN"
    grade = "S" if written.endswith("st") else "R" if written.endswith(("er", "worse")) else ""
    return ("JJ" if pos == ADJ else "RB") + grade * is_inflected


def _verb_tag(doc: "Doc", opening: int, first: int, last: int, form: str, base: str) -> str:
    if form != base and form.endswith(("ing", "s")) and form != "was":
        return "VBG" if form.endswith("ing") else "VBZ"
    is_past, is_participle = (form == inflect(base, tag) for tag in ("VBD", "VBN"))
    if form != base and is_past != is_participle:
        return "VBD" if is_past else "VBN"
    # The spelling leaves it open, so the words before it decide.
    near = range(first - 1, max(opening, first - 6) - 1, -1)
    before = [(doc.spelling(n).lower().replace("’", "'"), doc.pos.item(n)) for n in near]
    before = [(word, pos) for word, pos in before if pos != ADV and word not in ("not", "n't")]
    if len(before) > 2 and before[0][1] == CCONJ and before[1][1] == VERB:  # was seen and caught
        before = before[2:]
    (word, pos), (earlier, _) = [*before, ("", CCONJ), ("", CCONJ)][:2]
    is_question = pos == PRON and earlier in ("has", "have", "had")
    follows_auxiliary = word in _PERFECT_OR_PASSIVE or is_question
    if form != base:
        has_agent = last + 1 < len(doc) and doc.spelling(last + 1) == "by" and pos != PRON
        is_modifier = pos in (DET, ADJ, ADP, NUM, VERB) and word not in ("that", "which", "this")
        return "VBN" if follows_auxiliary or has_agent or is_modifier else "VBD"
    if follows_auxiliary and is_participle:
        return "VBN"
    if word in _BEFORE_A_BARE_VERB or earlier in _BEFORE_A_BARE_VERB:
        return "VB"
    is_singular = word in ("he", "she", "it") or (
        pos in (NOUN, PROPN, PERSON) and not word.endswith("s") and word not in _ALWAYS_PLURAL
    )
    return "VBD" if is_past and is_singular else "VBP" if pos in (PRON, NOUN) else "VB"


def replace(text: str, start: int, end: int, word: str, tag: str) -> tuple[str, str]:
    """The word in the case of `text[start:end]`, and the text with it in that place."""
    before, after, word = text[:start], text[end:], _cased(word, text[start:end])
    if article := _ARTICLE.search(before, max(0, start - 20)):
        is_letter = article[1] == "A" and before[: article.start()].rstrip()[-1:].islower()
        if not is_letter:  # As in "vitamin A"
            n = ("N" if word.isupper() and article[1].isupper() else "n") * _takes_an(word, text)
            before = before[: article.start() + 1] + n + article[2]
    verb, _, particle = word.partition(" ")
    if tag[0] == "V" and particle in _PARTICLES:  # laid them off
        following = re.match(r" (\w+)\b(?!['’])", after)
        is_her = re.match(r" her(?:[.,;:!?]|$)", after)
        if following and (following[1] in _OBJECTS or is_her):
            return word, f"{before}{verb}{following[0]} {particle}{after[following.end() :]}"
    return word, before + word + after


def _takes_an(word: str, text: str) -> bool:
    head = re.split("[ -]", word)[0]
    is_spelled_out = len(head) == 1 or (head.isupper() and len(head) <= 3 and not text.isupper())
    return head[0].upper() in "AEFHILMNORSX8" if is_spelled_out else bool(_AN.match(word.lower()))


def _cased(word: str, model: str) -> str:
    if model.isupper() and len(model) > 1:
        return word.upper()
    return word[:1].upper() + word[1:] if model[:1].isupper() else word
