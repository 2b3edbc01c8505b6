"""The guard's command."""

from benchmarks.guard.floors import main

main()
