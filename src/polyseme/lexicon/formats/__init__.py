"""One module a file format. A reader turns files into a `Draft`."""

FORMATS = (
    "wndb",
    "lmf",
    "omw",
    "roget",
    "mythes",
    "dictd",
    "cedict",
    "solr",
    "prolog",
    "glossary",
    "dictionary",
)
"""The formats that are read, each by the module of its name."""

EXPORTS = {
    ".xml": "lmf",
    ".txt": "solr",
    ".csv": "csv",
    ".tsv": "tsv",
    ".json": "json",
    ".xlsx": "xlsx",
}
"""The formats that are written, each under its usual suffix."""
