"""Croatian."""

import re

from polyseme.text.language import Language, word_set

_PLAIN_LETTERS = str.maketrans({"č": "c", "ć": "c", "đ": "dj", "š": "s", "ž": "z"})
_BARE_D = str.maketrans("đĐ", "dD")
_FLEETING_A = re.compile("(.*[aeiour].*?[^aeiou])a([^aeiou])")


class Croatian(Language):
    stop_words = word_set("""
        a ako ali baš bez bi bih bila bile bili bilo bio bismo biste biti bude budu čak će ćemo ćeš
        ćete ću da dakle do dok ga gdje i iako ih ili im ipak iz između iznad ja je jedan jedna
        jedno jer jesam jesmo jest jeste jesu joj još ju k ka kad kada kako kao kod koja koje kojeg
        kojega kojem kojemu koji kojih kojim kojima kojoj kojom koju kroz li me među mene meni mi
        moj moja moje može mu na nad nakon nam nama nas naš naša naše ne neće nego neka neke neki
        nešto ni nije nisam nisu niti no nje njega njegov njegova njegove njemu njen njezin njih
        njihov njihova njima njoj nju o od oko on ona onda one oni ono ova ovaj ove ovi ovo ovog
        ovom pa pak po pod pred preko prema pri prije protiv s sa sam samo se sebe sebi si smo ste
        su sva sve svi svih svoj svoja svoje svojim svoju što ta tada taj tako također te tebe tebi
        ti tih tim tko to tog toga toj tom tome tu tvoj u uz vam vama vas vaš već vi više vrlo za
        zar zašto zato zbog
    """)
    abbreviations = word_set("br dipl dr gđa god ing itd kr mr npr odn pr prof st str sv tj tzv ul")
    conjunctions = word_set("i ili te")

    def stem(self, word: str, lemma: str) -> str:
        """People often type without diacritics, so stems have none."""
        return super().stem(word, lemma).translate(_PLAIN_LETTERS)

    def terms(self, word: str, lemma: str, parts: tuple[str, ...]) -> list[str]:
        """The word's own stem too, since without diacritics it may get another lemma.

        People type đ as dj or as d. The last a of Zadar falls out in its other cases, such as
        Zadru, and the dictionary lacks most names.
        """
        spellings = [lemma, word, word.translate(_BARE_D)]
        if found := _FLEETING_A.fullmatch(word.lower()):
            spellings.append(f"{found[1]}{found[2]}u")
        return [self.stem(word, spelling) for spelling in spellings]
