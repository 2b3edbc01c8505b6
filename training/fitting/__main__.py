"""Fit each job's numbers and write its parameter file. docs/training.md lists the jobs."""

import json
import pkgutil
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

import click

from polyseme.parameters import parameter_file
from training import fitting

JOBS = [job.name for job in pkgutil.iter_modules(fitting.__path__) if job.name != "__main__"]


def _fits(job: str, data: Path) -> Iterable[fitting.Fit]:
    """A job may give one for each encoder."""
    fits = import_module(f"training.fitting.{job}").fit(data)
    return [fits] if isinstance(fits, fitting.Fit) else fits


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("jobs", nargs=-1, type=click.Choice(JOBS))
@click.option("--check", is_flag=True, help="Write nothing, and fail if a file's numbers differ.")
def main(data: Path, jobs: tuple[str, ...], check: bool) -> None:
    """Fit the named jobs, or all, on the development sets in the folder DATA."""
    for job, fit in ((name, each) for name in jobs or JOBS for each in _fits(name, data)):
        path = parameter_file(job, fit.encoder)
        record = {
            "script": f"training/fitting/{job}.py",
            "data": fit.data,
            "scores": {name: round(float(score), 3) for name, score in fit.scores.items()},
            "parameters": fit.parameters._asdict(),
        }
        text = json.dumps(record, indent=2, ensure_ascii=False) + "\n"
        click.echo(f"{path.name}: {text}", nl=False)
        if not check:
            path.write_text(text, "utf-8", newline="\n")
        elif json.loads(path.read_bytes())["parameters"] != json.loads(text)["parameters"]:
            raise click.ClickException(f"{path.name} is out of date. Run again without --check.")


if __name__ == "__main__":
    main()
