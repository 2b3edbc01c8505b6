"""The ways to choose among a word's candidates. Each is imported only when it is chosen."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
