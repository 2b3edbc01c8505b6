"""Everything that a server has open. Requests choose among it by name, and open nothing."""

from polyseme.documents.decoding import AnyPath
from polyseme.errors import NotFoundError
from polyseme.lexicon import Lexicon, added_lexicons, english
from polyseme.lexicon.stores import BUNDLED
from polyseme.search import Index
from polyseme.spaces.profiles import Profiles
from polyseme.tagging import Tagger


class Workspace:
    """The bundled and added lexicons, and a user's index and profiles. Threads can share one.

    `tagger` and its lexicon serve requests that name no lexicon. The default is the index's.
    """

    def __init__(
        self,
        tagger: Tagger | None = None,
        *,
        index: Index | AnyPath | None = None,
        profiles: Profiles | AnyPath | None = None,
    ) -> None:
        self.index = index if isinstance(index, Index | None) else Index.open(index)
        self.profiles = None if profiles is None else Profiles.open(profiles)
        self.lexicons = {name: Lexicon.load(name) for name in BUNDLED} | added_lexicons()
        indexed_with = None if self.index is None else self.index.word_lexicon
        self.index_lexicon = None if indexed_with is None else self._offer(indexed_with)
        """The name of the lexicon that the index's words were looked up in, if any."""
        tagger = Tagger("fast", lexicon=indexed_with or english()) if tagger is None else tagger
        self.default = self._offer(tagger.lexicon)
        """The name of the lexicon for requests that name none."""
        self._taggers = {self.default: tagger}

    def lexicon(self, name: str | None) -> Lexicon:
        if (name := name or self.default) not in self.lexicons:
            raise NotFoundError(
                f'This server has no lexicon "{name}". Use one of {", ".join(self.lexicons)}.'
            )
        return self.lexicons[name]

    def tagger(self, name: str | None) -> Tagger:
        if (name := name or self.default) not in self._taggers:
            self._taggers[name] = Tagger("fast", lexicon=self.lexicon(name))
        return self._taggers[name]

    def required_index(self) -> Index:
        if self.index is None:
            raise NotFoundError(
                "This server has no index. Make one with `polyseme index`, "
                "and start the server with it."
            )
        return self.index

    def required_profiles(self) -> Profiles:
        if self.profiles is None:
            raise NotFoundError(
                "This server has no profiles. Count them with `polyseme profile`, "
                "and start the server with them."
            )
        return self.profiles

    def _offer(self, lexicon: Lexicon) -> str:
        names = {other.fingerprint: name for name, other in self.lexicons.items()}
        if not (name := names.get(lexicon.fingerprint)):
            name = lexicon.name
            while name in self.lexicons:
                name += "+"
            self.lexicons[name] = lexicon
        return name
