"""The `polyseme` command. `commands` has its subcommands, with one module a topic."""

import atexit
import gc
import re
import warnings
from functools import reduce
from typing import Any

import click

from polyseme.cli import output, waiting
from polyseme.cli.commands import LazyGroup
from polyseme.cli.flags import with_flags
from polyseme.errors import PolysemeError, PolysemeNotice, PolysemeWarning


class _BadInput(click.ClickException):
    exit_code = 2


class _Commands(LazyGroup):
    """Turns each error that a user can fix into one message."""

    def __call__(self, *arguments: Any, **settings: Any) -> Any:
        """As a whole process. Collecting garbage among imports, and at the exit, finds little."""
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
        return super().__call__(*arguments, **settings)

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        """Notes the command that will run, which may lie in a group, for its flags' sake."""
        _, command, rest = resolved = super().resolve_command(ctx, args)
        while isinstance(command, click.Group) and rest:
            command, rest = command.get_command(ctx, rest[0]), rest[1:]
        ctx.meta["command"] = command
        return resolved

    def invoke(self, ctx: click.Context) -> Any:
        def worded(message: Exception | str) -> str:
            """Advice to run another command, as in `polyseme index`, has that one's flags too."""
            named = re.findall(r"`polyseme (\w+)`", text := str(message))
            others = [self.get_command(ctx, name) for name in named]
            return reduce(with_flags, [ctx.meta.get("command"), *others], text)

        def show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
            output.note("Warning: " * (not isinstance(message, PolysemeNotice)) + worded(message))

        with warnings.catch_warnings(), waiting.clock():
            warnings.simplefilter("once", PolysemeWarning)
            warnings.showwarning = show_warning
            try:
                return super().invoke(ctx)
            except PolysemeError as error:
                raise _BadInput(worded(error)) from error
            except BrokenPipeError:
                raise  # Click ends quietly, as `polyseme ... | head` should.
            except OSError as error:
                place = f"{error.filename}: " if error.filename else ""
                raise _BadInput(f"{place}{error.strerror or error}.") from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="polyseme")
def main() -> None:
    """Work out what words mean in real text."""
