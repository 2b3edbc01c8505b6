"""Polyseme works out what words mean in real text, on an ordinary CPU.

The public names are listed in `__init__.pyi`. Each is imported when first used, so that looking a
word up never pays for the tagger or the index.
"""

from functools import partial

import lazy_loader

from polyseme.interrupts import uninterrupted

_import, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__getattr__ = partial(uninterrupted, _import)  # NumPy cannot finish an import that was cut.
