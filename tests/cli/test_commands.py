import importlib
import pkgutil

import click

from polyseme.cli import commands, main


def _within(command):
    yield command
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from _within(command.get_command(context, name))


def test_every_command_that_is_defined_can_be_reached():
    names = (module.name for module in pkgutil.iter_modules(commands.__path__))
    modules = [importlib.import_module(f"{commands.__name__}.{name}") for name in names]
    defined = {
        v for module in modules for v in vars(module).values() if isinstance(v, click.Command)
    }
    assert defined == set(_within(main)) - {main}
