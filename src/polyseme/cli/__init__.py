"""The `polyseme` command. Each module of `commands` is the command of the same name."""

import warnings
from typing import Any

import click

from polyseme.cli import commands, interrupts, output, waiting
from polyseme.cli.groups import PackageGroup
from polyseme.errors import PolysemeError, PolysemeWarning


class _BadInput(click.ClickException):
    exit_code = 2


class _Commands(PackageGroup):
    """Turns each error that a user can fix into one message."""

    def invoke(self, ctx: click.Context) -> Any:
        with warnings.catch_warnings(), interrupts.survived(), waiting.clock():
            warnings.simplefilter("once", PolysemeWarning)
            warnings.showwarning = _show_warning
            try:
                return super().invoke(ctx)
            except PolysemeError as error:
                raise _BadInput(str(error)) from error
            except BrokenPipeError:
                raise  # Click ends quietly, as `polyseme ... | head` should.
            except OSError as error:
                place = f"{error.filename}: " if error.filename else ""
                raise _BadInput(f"{place}{error.strerror or error}.") from error


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    output.note(f"Warning: {message}")


@click.group(
    cls=_Commands, package=commands, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="polyseme")
def main() -> None:
    """Work out what words mean in real text."""
