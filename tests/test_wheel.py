import zlib
from pathlib import Path

import polyseme as ps


def test_the_wheel_stays_under_100_megabytes():
    files = Path(ps.__file__).parent.rglob("*")
    packed = (path for path in files if path.is_file() and path.suffix != ".pyc")
    assert sum(len(zlib.compress(path.read_bytes())) + 200 for path in packed) < 100e6
