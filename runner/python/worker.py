"""Starts the Python console. The protocol is in docs/worker-protocol.md."""

import os
import sys

if __name__ == "__main__":
    runtime = os.path.dirname(__file__)
    sys.path.insert(0, runtime)
    from _sandcell import console

    # A prompt searches the working directory where a script searches its own.
    sys.path[:] = ["", *(entry for entry in sys.path if entry != runtime)]
    console.serve()
