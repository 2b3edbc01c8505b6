"""The library's messages name Python's parameters. On the command line they name its flags."""

import re

import click

_PARAMETER = re.compile(r"`(\w+)=([^`]*)`")


def with_flags(message: str, command: click.Command | None) -> str:
    """`encoding=` becomes --encoding, `prune=True` --prune, and `format="csv"` --format csv.

    A parameter is found by its name in the command's function, or else by its flag's spelling. One
    that the command lacks stays as it is.
    """
    options = [one for one in command.params if isinstance(one, click.Option)] if command else []
    flags = {flag[2:].replace("-", "_"): flag for one in options for flag in one.opts}
    flags |= {one.name: max(one.opts, key=len) for one in options if one.name}

    def flag_of(found: re.Match[str]) -> str:
        name, value = found[1], found[2].strip('"')
        if name not in flags:
            return found[0]
        return flags[name] if value in ("", "True", "False") else f"{flags[name]} {value}"

    return _PARAMETER.sub(flag_of, message)
