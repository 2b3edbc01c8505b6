"""The stems that a root yields. A pattern is written on the root فعل, as grammars write it.

Each pattern has a cost, which is about twice the negative logarithm of how often it is met. There
are no vowel marks, every hamza is ء, and ة stands in a pattern for the infixed ت of form VIII.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import repeat

# A stem's kind decides which affixes it takes: see `affixes.py`.
_SOUND = {
    "noun": """0 فعل  3 فعال فاعل فعيل  4 مفعل فعول  5 ءفعل ءفعال مفعول تفعيل  6 مفاعل افةعال
        7 فواعل فعاءل تفعل استفعال مفةعل فعلاء متفعل  8 تفاعل فعلان فعلى مستفعل انفعال
        9 مفاعيل متفاعل مفعال  10 منفعل ءفعلاء تفاعيل فعالى  11 ءفاعل فاعول مفعيل فواعيل ءفاعيل
        13 ءفعول تفعال ءفعيل فعاعيل  15 فيعل فوعل فعلوت افعلال فيعال فيعول فياعل""",
    "perfect": """0 فعل  4 ءفعل  5 افةعل تفعل  6 فاعل  7 استفعل  8 تفاعل انفعل  13 فوعل  16 افعل""",
    "imperfect": "0 فعل  4 تفعل فةعل  5 فاعل  6 ستفعل  7 تفاعل  8 نفعل",
    "imperative": "0 افعل",
}
_DOUBLED = {
    "noun": """3 فع  6 فاع  6 مفع ءفع  8 مستفع مفةع  9 فواع ءفعاء مفاع  11 منفع متفاع""",
    "feminine": "11 تفع",
    "perfect_open": "3 فع  6 ءفع  7 افةع  8 استفع  9 انفع فاع  12 تفاع",
    "imperfect": "2 فع  6 فةع  7 ستفع  9 نفع  10 فاع  12 تفاع",
}
_HOLLOW = {
    "noun": """4 فال فاءل  5 مفال  6 مفيل  7 فيال مفعل فيل  8 مستفيل افةيال  9 مفةال مفول مستفال
        10 انفيال مفاءل  11 فيلان منفال فواءل  14 ءفيال فيلول""",
    "feminine": "5 ءفال  7 استفال",
    "perfect_open": "0 فال  3 ءفال  6 استفال فيل  7 افةال  9 انفال ءفيل  12 استفيل",
    "perfect_closed": "1 فل  5 ءفل  8 استفل  9 افةل  12 انفل",
    "imperfect": "3 فيل  4 فال  6 ستفيل  7 فةال  9 نفال  11 ستفال",
    "jussive": "2 فل  7 ستفل  11 فةل",
    "imperative": "1 فل فعل  5 ءفل ءفيل  8 استفل استفيل",
}
_DEFECTIVE = {
    "noun": """1 فعل  3 فعاء فعي فاعي  4 فعى  5 ءفعاء مفعى ءفعى  6 مفعي افةعاء فعال  8 فاع
        7 مفاعي مفةعى استفعاء ءفعياء فعلى  8 مفةعي تفعي تفاعي فواعي فعلان فعايا ءفعي
        9 متفعي مستفعي مستفعى مفعل متفاعي فعاي انفعاء  10 فعيان مفاعى متفعى
        11 ءفاعي فعالى فعوان فواع مفع مفاع  12 منفعي منفعى مفةع مستفع متفع متفاع""",
    "participle": "4 فاع  5 مفع  6 مفةع  8 مفاع مستفع متفع  9 متفاع ءفع",
    "feminine": "5 تفعي  9 فع",
    "perfect_open": """1 فعى  4 ءفعى  6 افةعى تفعى  7 فاعى  8 استفعى تفاعى  10 انفعى""",
    "perfect": "2 فعل فعي  5 ءفعي  7 افةعي تفعي  8 فاعي  9 استفعي تفاعي  11 انفعي",
    "perfect_clipped": "2 فع  5 ءفع  6 افةع  7 تفع  8 فاع  9 استفع تفاع  11 انفع",
    "imperfect": """1 فعل  2 فعي فعى  5 فةعي تفعى  6 فاعي  7 ستفعي  8 تفاعى نفعي  9 فةعى
        11 ستفعى فاعى""",
    "imperfect_clipped": "2 فع  5 فةع  6 تفع  7 فاع  8 ستفع  9 تفاع  10 نفع",
    "imperative": "2 افع  6 افةع فع  7 ءفع  9 فاع استفع",
}
_FIRST_WAW = {
    "noun": "6 ءيعال  7 ميعال  8 استيعال",
    "feminine": "4 عل",
    "imperfect": "1 عل",
    "imperative": "6 عل",
}
_FIRST_WAW_DEFECTIVE = {
    "noun": "7 ءيعاء  8 استيعاء",
    "feminine": "9 عي",
    "imperfect": "3 عي",
    "imperfect_clipped": "8 ع",
}
_FIRST_HAMZA = {"noun": "5 ءيعال", "perfect": "9 ءوعل"}
_FIRST_HAMZA_DEFECTIVE = {"noun": "7 ءيعاء", "perfect": "8 ءوعي", "perfect_clipped": "8 ءوع"}
_FIRST_YEH = {"noun": "7 موعل", "perfect": "9 ءوعل", "imperfect": "4 وعل"}
# Here ق stands for the fourth radical.
_FOUR = {
    "noun": """0 فعلق  3 فعالق مفعلق  4 فعلاق فعاليق فعلوق  5 فعليق تفعلق  6 متفعلق  7 فعلقان
        8 افعلقاق  9 فعلقوت""",
    "perfect": "2 فعلق  5 تفعلق  7 افعلق",
    "imperfect": "1 فعلق  5 تفعلق",
}

_RADICALS = "فعلق"
_PARTICIPLE = re.compile("م.+|فاع|فا[عء]ل|فع[اي]ل|ءفعل")
# The infixed ت takes after the radical before it, and a second hamza becomes a long vowel.
_SOUND_CHANGES = {
    **{letter + "ة": letter + "ط" for letter in "صض"},
    **{letter + "ة": letter for letter in "طظدت"},
    "زة": "زد",
    "ذة": "د",
    "وة": "ت",
    "ية": "ت",
    "ة": "ت",
    "ءء": "ءا",
}


def root_class(root: str) -> tuple[str, str]:
    """What is weak about a root: its first radical if that is, and the class of the other two."""
    if len(root) == 4:
        return "", "four"
    first = root[0] if root[0] in "ءوي" else ""
    if root[2] in "وي":
        return first, "defective"
    if root[1] == root[2]:
        return first, "doubled"
    return first, "hollow" if root[1] in "وي" else "sound"


@cache
def patterns(first: str, rest: str) -> list[tuple[int, str, str]]:
    """The cost, kind and pattern of each stem that the roots of one class yield."""
    is_defective = rest == "defective"
    tables = {
        "four": [(_FOUR, 0)],
        "sound": [(_SOUND, 0)],
        "doubled": [(_DOUBLED, 0), (_SOUND, 1)],
        "hollow": [(_HOLLOW, 0), (_SOUND, 1)],
        "defective": [(_DEFECTIVE, 0)],
    }[rest]
    if first == "و" and rest != "doubled":
        tables.append((_FIRST_WAW_DEFECTIVE if is_defective else _FIRST_WAW, 0))
    elif first == "ء":
        tables.append((_FIRST_HAMZA_DEFECTIVE if is_defective else _FIRST_HAMZA, 0))
    elif first == "ي" and not is_defective:
        tables.append((_FIRST_YEH, 0))
    listed = [
        (cost + extra, kind, pattern)
        for table, extra in tables
        for kind, text in table.items()
        for cost, pattern in costed(text)
    ]
    # Before a pronoun or ة, a last ى is written ا.
    bound = [(cost + 1, kind, p[:-1] + "ا") for cost, kind, p in listed if p.endswith("ى")]
    participles = [
        (cost, "participle", pattern)
        for cost, kind, pattern in listed
        if kind == "noun" and not is_defective and _PARTICIPLE.fullmatch(pattern)
    ]
    return listed + bound + participles


def stems(pattern: str, radicals: Sequence[str]) -> list[str]:
    """The pattern on many roots at once. `radicals` holds all their first letters, and so on."""
    columns = [
        radicals[_RADICALS.index(letter)] if letter in _RADICALS else repeat(letter)
        for letter in pattern
    ]
    made = list(map("".join, zip(*columns, strict=False)))
    if "ة" not in pattern and not (pattern.startswith("ءف") and "ء" in radicals[0]):
        return made
    joined = " ".join(made)
    for letters, changed in _SOUND_CHANGES.items():
        joined = joined.replace(letters, changed)
    return joined.split()


@cache
def guessers() -> dict[str, tuple[re.Pattern[str], list[int]]]:
    """For roots that no list has: each kind's commoner sound patterns, and their costs.

    The last three groups of a match are the radicals.
    """
    found = {}
    for kind, text in _SOUND.items():
        common = [(cost, pattern.replace("ة", "ت")) for cost, pattern in costed(text) if cost < 9]
        shapes = (re.sub("[فعل]", "([بت-غف-ه])", pattern) for _, pattern in common)
        found[kind] = re.compile("|".join(shapes)), [cost for cost, _ in common]
    return found


def costed(text: str) -> Iterator[tuple[int, str]]:
    """Each item of a list such as "0 a b 3 c", with the cost that last came before it."""
    cost = 0
    for item in text.split():
        if item.isdecimal():
            cost = int(item)
        else:
            yield cost, item.strip("-")
