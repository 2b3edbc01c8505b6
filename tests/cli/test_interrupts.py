import subprocess
import sys

import pytest

from polyseme.cli import interrupts

INTERRUPTED_KERNEL = """
import ctypes, os, signal, time, numba, numpy as np
from polyseme.arrays import Ragged
from polyseme.cli import interrupts

del os.kill  # On Windows it would end the process.
send = ctypes.CDLL(None)["raise"]
send.argtypes = [ctypes.c_int]

@numba.njit
def interrupted():
    send(2)
    return Ragged(np.zeros(1), np.zeros(1))

signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    with interrupts.survived():
        interrupted()
        time.sleep(60)
except KeyboardInterrupt:
    print("stopped")
"""


@pytest.mark.skipif(sys.platform == "win32", reason="It calls the C library.")
def test_ctrl_c_during_a_kernels_first_call_is_an_interrupt():
    printed = subprocess.check_output([sys.executable, "-c", INTERRUPTED_KERNEL], timeout=50)
    assert printed == b"stopped\n"


def test_only_a_system_error_that_ctrl_c_caused_is_one():
    with pytest.raises(KeyboardInterrupt), interrupts.survived():
        raise SystemError from KeyboardInterrupt()
    with pytest.raises(SystemError), interrupts.survived():
        raise SystemError
