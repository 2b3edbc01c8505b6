"""Rebuilding the shipped weights."""

import os

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # As the method `accurate` does.
