"""Which encoding a text is in."""

import codecs
import re
from itertools import filterfalse

from polyseme.errors import InputError
from polyseme.text.codes import language_code

_CODE_PAGES = {
    "cp1250": "bs cs hr hu pl ro sk sl sq",
    "cp1251": "bg mk ru sr uk",
    "cp1253": "el",
    "cp1254": "tr",
    "cp1255": "he",
    "cp1256": "ar fa",
    "cp1257": "et lt lv",
    "gb18030": "zh",
}
_OF_LANGUAGE = {code: page for page, codes in _CODE_PAGES.items() for code in codes.split()}
_CANDIDATES = (
    *("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", *_CODE_PAGES),
    *("big5hkscs", "cp932", "cp949", "euc_jis_2004", "cp874", "cp850", "cp866"),
    *("iso8859-2", "koi8-r", "mac-roman"),
)
_CHARSET = re.compile(rb"""<meta\s[^<>]*charset\s*=\s*["']?([\w-]+)""", re.IGNORECASE)


def encoding_of(block: bytes, name: str, language: str) -> str:
    """That of a text which has this block, where it is not all ASCII.

    The language's code page wins unless chardet clearly prefers another: a few letters fit many.
    """
    import chardet

    usual = _OF_LANGUAGE.get(language_code(language), "cp1252")
    # chardet scores only the start of a text, and words in ASCII would drown those that tell.
    words = dict.fromkeys(filterfalse(bytes.isascii, block.split()))
    sample = block if b"\0" in block else b" ".join(words)
    found = chardet.detect_all(
        sample,
        ignore_threshold=True,
        compat_names=False,
        include_encodings=_CANDIDATES,
        no_match_encoding=usual,
    )
    best, scores = found[0]["encoding"], {one["encoding"]: one["confidence"] for one in found}
    if best is None:
        raise InputError(f"{name} is not text. If it is, name its encoding with `encoding=`.")
    if best.startswith("utf"):
        return best
    if _is_mostly_utf8(block):
        raise InputError(f"{name} is UTF-8 with a few broken characters. Save it again.")
    return best if scores[best] > 2.5 * scores.get(usual, 0) + 0.1 / len(sample) else usual


def declared_encoding(head: bytes) -> str | None:
    """The one that a page names, unless it is Unicode or Western, which pages often mix up."""
    found = None if head.startswith(codecs.BOM_UTF8) else _CHARSET.search(head)
    try:
        name = codecs.lookup(found[1].decode()).name if found else "utf-8"
    except LookupError:
        return None
    is_doubtful = name.startswith("utf") or name in ("ascii", "iso8859-1", "cp1252")
    return None if is_doubtful else {"gb2312": "gb18030"}.get(name, name)


def _is_mostly_utf8(block: bytes) -> bool:
    """One bad byte makes chardet rule UTF-8 out, and a code page would garble every accent."""
    text = block.decode(errors="replace")
    return 10 * text.count("\ufffd") < len(text) - len(text.encode("ascii", "ignore"))
