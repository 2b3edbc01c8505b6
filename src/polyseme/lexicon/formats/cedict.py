"""CC-CEDICT, the Chinese-English dictionary. Each line is a synset.

銀行 银行 [yin2 hang2] /bank/CL:家[jia1]/
"""

import re

from polyseme.lexicon.draft import Draft, DraftSense
from polyseme.lexicon.formats.source import Source

ENTRY = re.compile(r"(\S+) (\S+) \[+([^\]]*)\]+ /(.*)/\s*$")

_ASIDE = re.compile(r"\([^()]*\)")
_NO_TRANSLATION = re.compile(r"[\u3400-\u9fff\[]|^(?:surname|classifier for|also pr\.) ")
_FILLER = re.compile(r"^(?:to be|to|a|an|the|fig\.|lit\.) | (?:sb|sth)\b(?!')")


def read(source: Source) -> Draft:
    draft = Draft(source.name, source.language or "zh", format="cedict")
    draft.about["translation_language"] = "en"
    for number, line in source.lines():
        if line.startswith("#"):
            key, _, value = line.removeprefix("#!").strip().partition("=")
            if key in ("license", "publisher", "date"):
                draft.about[key] = value
        elif entry := ENTRY.match(line.strip()):
            traditional, simplified, pinyin, glosses = entry.groups()
            senses = [DraftSense(word, forms=[pinyin]) for word in (simplified, traditional)]
            meanings = [gloss for gloss in glosses.split("/") if not gloss.startswith("CL:")]
            pos = "v" if meanings and all(gloss.startswith("to ") for gloss in meanings) else "u"
            synset = draft.add(pos, senses, "; ".join(meanings))
            synset.translations = _translations(synset.definition)
        elif line.strip():
            raise source.broken(number, line, "TRADITIONAL SIMPLIFIED [pinyin] /meaning/")
    return draft


def _translations(definition: str) -> list[str]:
    """The bare English words, without remarks and references to other entries."""
    glosses = (
        " ".join(gloss.split(", ")[0].split()) for gloss in _ASIDE.sub("", definition).split(";")
    )
    kept = (_FILLER.sub("", gloss) for gloss in glosses if not _NO_TRANSLATION.search(gloss))
    return list(dict.fromkeys(filter(None, kept)))
