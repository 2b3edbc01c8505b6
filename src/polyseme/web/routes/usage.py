"""Jobs on a whole text: key phrases, real-word errors, translations, and the shares of senses."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from polyseme.keywords.extraction import index_texts, space_of
from polyseme.usage import dominance, proofread, translate
from polyseme.usage.proofreading import MIN_CONFIDENCE
from polyseme.web import notices
from polyseme.web.routes.records import Asked, LexiconName, Opened, Text, Texts, Word, check_length

router = APIRouter(tags=["Texts"])


class KeywordsAsked(Asked):
    text: Text = Field(examples=["The bank raised the interest rate on loans."])
    top: int = Field(10, ge=1, le=100)
    lexicon: LexiconName = None
    language: str | None = Field(None, max_length=20, description="In place of a lexicon.")


class KeywordsRecord(BaseModel):
    keywords: list[str]
    scores: list[float]
    lemmas: list[str]
    meanings: list[str | None]
    fields: list[str]
    weights: list[float]
    warnings: list[str]


class ProofreadingAsked(Asked):
    text: Text = Field(examples=["It is bigger then a house."])
    min_confidence: float = Field(MIN_CONFIDENCE, gt=0, le=1)


class TranslationAsked(Asked):
    text: Text = Field(examples=["Der König wohnt im Schloss."])
    lexicon: LexiconName = None


class DominanceAsked(Asked):
    word: Word = Field(examples=["bank"])
    texts: Texts
    lexicon: LexiconName = None


class Finding(BaseModel):
    start: int
    end: int
    text: str
    confidence: float
    alternatives: list[str]


class SuspectRecord(Finding):
    suggestion: str


class TranslationRecord(Finding):
    translation: str


class Suspects(BaseModel):
    suspects: list[SuspectRecord]
    warnings: list[str]


class Translations(BaseModel):
    words: list[TranslationRecord]
    warnings: list[str]


class ShareRecord(BaseModel):
    share: float
    synsets: list[str]
    definition: str | None
    category: str | None
    occurrences: int


@router.post("/proofread")
def proofread_text(asked: ProofreadingAsked, workspace: Opened) -> Suspects:
    """The real words that were probably meant to be others. The server's profiles count too."""
    with notices.collected() as warnings:
        found = proofread(asked.text, workspace.profiles, min_confidence=asked.min_confidence)
    return Suspects(suspects=[SuspectRecord(**s.to_dict()) for s in found], warnings=warnings)


@router.post("/translate")
def translate_text(asked: TranslationAsked, workspace: Opened) -> Translations:
    """The English translation of each content word, by a dictionary or another wordnet."""
    with notices.collected() as warnings:
        found = translate(asked.text, lexicon=workspace.lexicon(asked.lexicon))
    return Translations(words=[TranslationRecord(**t.to_dict()) for t in found], warnings=warnings)


@router.post("/dominance")
def sense_shares(asked: DominanceAsked, workspace: Opened) -> list[ShareRecord]:
    """How the senses of a word share some texts, largest first."""
    check_length(asked.texts)
    found = dominance(asked.word, asked.texts, lexicon=workspace.lexicon(asked.lexicon))
    return [ShareRecord(**share.to_dict()) for share in found]


@router.post("/keywords")
def keywords(asked: KeywordsAsked, workspace: Opened) -> KeywordsRecord:
    """A text's key phrases, best first, with their senses."""
    with notices.collected() as warnings:
        is_by_language = asked.language and not asked.lexicon
        space = None if is_by_language else space_of(workspace.lexicon(asked.lexicon))
        (found,) = index_texts(
            [asked.text], space, top=asked.top, language=asked.language, method="phrases", jobs=1
        )
    return KeywordsRecord(**found.to_dict(), warnings=warnings)
