"""The commands, by topic. Each imports the library inside its function, to keep --help quick."""

import importlib

import click

_TOPICS = {
    "analyze": ["analyze"],
    "compiling": ["compile"],
    "evaluate": ["evaluate"],
    "in_context": ["same", "substitute", "inflect", "vectors"],
    "keywords": ["keywords", "fields"],
    "lattice": ["lattice"],
    "lexicon": ["lexicon"],
    "lookup": ["define", "related", "families"],
    "matching": ["match", "ask"],
    "model": ["model"],
    "profiles": ["profile", "concepts", "dominance", "translate", "proofread"],
    "search": ["index", "search", "document", "synonyms"],
    "senses": ["senses", "sketch", "changes"],
    "serve": ["serve"],
    "similarity": ["similarity", "nearest", "choose", "ic"],
    "tagging": ["tag", "train"],
}
"""The commands of each module of this package."""

_MODULES = {name: module for module, names in _TOPICS.items() for name in names}


class LazyGroup(click.Group):
    """It imports a command's module only when the command is needed."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        return getattr(importlib.import_module(f"{__name__}.{_MODULES[cmd_name]}"), cmd_name)
