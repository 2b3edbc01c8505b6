"""Doing each job once before the first request, which then waits for no kernel and no table."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from polyseme.errors import PolysemeError
from polyseme.progress import progress
from polyseme.web import notices
from polyseme.web.routes import comparing, inducing, lattices, searching, tagging, words
from polyseme.web.workspace import Workspace

Job = Callable[[], object]

_WORDS = 12


def warm_up(workspace: Workspace) -> None:
    """Only with the default lexicon: the others share its kernels, and may never be asked for."""
    jobs = _lexicon_jobs(workspace, workspace.default)
    with notices.redirected(), notices.collected():
        for job in progress("Getting ready", [*jobs, *_corpus_jobs(workspace)], unit=" jobs"):
            # A lexicon that cannot do one of the jobs says why when it is asked to.
            with suppress(PolysemeError):
                job()


def _lexicon_jobs(workspace: Workspace, name: str) -> Iterator[Job]:
    """Its own words are the only ones that a lexicon is sure to know."""
    lexicon = workspace.lexicon(name)
    lemmas = lexicon.tables.word_lemmas
    some = [lemmas[len(lemmas) * n // _WORDS].replace("_", " ") for n in range(_WORDS)]
    middle = min(some[_WORDS // 2 :], key=len)
    span = tagging.Span(text=" ".join(some), start=0, end=len(some[0]), lexicon=name)
    yield partial(tagging.alternatives, span, workspace)
    yield partial(tagging.rank, span, workspace)
    yield partial(words.nearest, middle, workspace, lexicon=name)
    yield partial(comparing.compare, middle, some[-2], workspace, lexicon=name)
    first, last = lexicon.synset(0).name, lexicon.synset(len(lexicon) - 1).name
    if lexicon.is_wordnet:  # Others match only words, and would look for one spelled nearly so.
        yield partial(comparing.compare, first, last, workspace, lexicon=name)
    yield partial(lattices.lattice, some, workspace, lexicon=name)
    texts = [" ".join([middle, *some[n : n + 4]]) for n in range(_WORDS)]
    induction = inducing.Induction.model_construct(word=middle, texts=texts, lexicon=name)
    yield partial(inducing.senses, induction, workspace)


def _corpus_jobs(workspace: Workspace) -> Iterator[Job]:
    if workspace.index is not None:
        for passage in workspace.index.paragraphs(limit=1):
            yield partial(searching.search, searching.OneQuery(query=passage.text[:100]), workspace)
    if (profiles := workspace.profiles) is not None:
        for word in islice(filter(profiles.categories, profiles.words), 1):
            yield partial(words.profile, word, workspace)
            yield partial(comparing.profile_scores, word, word, profiles)
