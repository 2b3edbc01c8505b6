"""Hebrew."""

from polyseme.text.language import Language


class Hebrew(Language):
    is_head_first = True

    def respellings(self, key: str) -> list[str]:
        """Stores of release 0.1 keep the Hebrew wordnet's mark."""
        return [f"!{key}"]
