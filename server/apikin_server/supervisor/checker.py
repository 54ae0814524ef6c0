"""A short-lived process that copies an index and proves that the copy opens.

Whatever a bad file does to it, even a crash inside LMDB, no worker is disturbed.
"""

from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from apikin_core.engine import Engine
from apikin_core.errors import ApikinError
from apikin_server.supervisor.snapshot import private_copy
from apikin_server.supervisor.subprocesses import PIPE_CLOSED, send_file


def main(pipe: Connection) -> None:
    """Read a path. Answer with why it is refused, or with (generation, build time) and the copy."""
    with suppress(*PIPE_CLOSED):
        path: Path = pipe.recv()
        try:
            copy = private_copy(path)
            index = _open(Path(f"/dev/fd/{copy.fileno()}"), path).index
        except ApikinError as error:
            pipe.send(str(error))
        else:
            pipe.send((index.generation, index.created))
            send_file(pipe, copy)
            pipe.recv()  # macOS may lose a file that is closed before it has been received


def _open(copy: Path, original: Path) -> Engine:
    try:
        engine = Engine.open(copy)
        engine.warm_up()
        return engine
    except ApikinError as error:
        raise ApikinError(str(error).replace(str(copy), str(original))) from None
    except Exception as error:
        raise ApikinError(
            f"cannot open the index {original} ({type(error).__name__}): "
            "rebuild it with `apikin build`"
        ) from None
