"""The supervisor's children: fresh interpreters, each with a pipe that also carries open files."""

import os
import signal
import subprocess
import sys
from multiprocessing import Pipe, reduction
from multiprocessing.connection import Connection
from typing import BinaryIO

_ENVIRONMENT = {
    # A query's arrays are too small to gain from threads, each of which costs memory.
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
}
_DEFAULT_ENVIRONMENT = {"GRPC_VERBOSITY": "NONE"}  # gRPC's core does not log in JSON
# A terminal sends these to the whole process group, and only the supervisor should act on them.
_SUPERVISORS_SIGNALS = {signal.SIGINT, signal.SIGHUP}

PIPE_CLOSED = (EOFError, ConnectionError)


class Subprocess:
    """Runs `main(pipe)` of a module. Either side reads the end of the pipe when the other dies."""

    def __init__(self, module: str, *descriptors: int) -> None:
        self.pipe, theirs = Pipe()
        program = (
            f"from {module} import main; from multiprocessing.connection import Connection; "
            f"main(Connection({theirs.fileno()}))"
        )
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, _SUPERVISORS_SIGNALS)  # inherited
        try:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-c", program],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=(theirs.fileno(), *descriptors),
                env={**_DEFAULT_ENVIRONMENT, **os.environ, **_ENVIRONMENT},
            )
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
            theirs.close()

    def end(self) -> int:
        """Kill the process if it still runs, and return its exit status."""
        self.process.kill()
        self.pipe.close()
        return self.process.wait()


def send_file(pipe: Connection, file: BinaryIO) -> None:
    reduction.send_handle(pipe, file.fileno(), None)


def receive_file(pipe: Connection) -> BinaryIO:
    return os.fdopen(reduction.recv_handle(pipe), "rb")
