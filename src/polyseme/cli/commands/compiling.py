"""`compile`."""

import click

import polyseme as ps
from polyseme.cli import options, output


@click.command()
@options.jobs
@options.as_json
def compile(jobs: int | None, as_json: bool) -> None:
    """Compile whatever this machine lacks, so that no job waits for it.

    The install does this already. Run it again on another processor, or after upgrading Numba.
    """
    output.print_whole([ps.compile_kernels(jobs=jobs).to_dict()], as_json=as_json)
