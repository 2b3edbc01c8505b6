"""The one code under which each language is known."""

import re

_OTHER_NAMES = """
    afr:af als:sq ara:ar arb:ar bos:bs bre:br bul:bg cat:ca ces:cs cmn:zh cym:cy dan:da deu:de
    ell:el eng:en epo:eo est:et eus:eu fas:fa fin:fi fra:fr ger:de gla:gd gle:ga glg:gl
    heb:he hin:hi hrv:hr hun:hu hye:hy ind:id isl:is ita:it jpn:ja kat:ka kor:ko kur:ku lat:la
    lav:lv lit:lt mkd:mk nld:nl nno:nn no:nb nob:nb nor:nb pol:pl por:pt qcn:zh ron:ro rus:ru slk:sk
    slv:sl spa:es sqi:sq srp:sr swa:sw swe:sv swh:sw tha:th tur:tr ukr:uk vie:vi zho:zh zsm:ms
    arabic:ar chinese:zh croatian:hr english:en german:de
"""
_CODES = dict(pair.split(":") for pair in _OTHER_NAMES.split())


def language_code(tag: str) -> str:
    """The short code of a language: `de` for deu, DE or de-AT."""
    code = re.split("[-_]", tag.strip().lower())[0]
    return _CODES.get(code, code)


def simplemma_code(code: str) -> str:
    """Simplemma has one word list for Bosnian, Croatian and Serbian."""
    return "hbs" if code in ("bs", "hr", "sr") else code
