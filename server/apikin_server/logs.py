"""The daemon's log: one JSON object a line, on standard error."""

import json
import logging
import sys
import traceback
from datetime import UTC, datetime

LEVELS = ("debug", "info", "warning", "error")

_STANDARD_FIELDS = {*vars(logging.makeLogRecord({})), "message"}


def log_as_json(level: str) -> None:
    """Set up this process's log. What a caller passes as `extra` becomes fields."""
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonFormatter())
    # Below warnings, libraries describe the requests that they handle.
    libraries = "ERROR" if level == "error" else "WARNING"
    logging.basicConfig(level=libraries, handlers=[handler], force=True)
    log = logging.getLogger("apikin_server")
    log.setLevel(level.upper())
    logging.captureWarnings(True)
    sys.excepthook = lambda *failure: log.error("process failed", exc_info=failure)


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat("T", "milliseconds"),
            "level": record.levelname.lower(),
            "message": record.getMessage(),
            "pid": record.process,
            **{name: v for name, v in vars(record).items() if name not in _STANDARD_FIELDS},
        }
        if record.exc_info and (error := record.exc_info[1]):
            # Not the exception's own text, which may quote a query or a header.
            line["exception"] = type(error).__name__
            frames = traceback.extract_tb(error.__traceback__)
            line["stack"] = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
        return json.dumps(line, default=str)
