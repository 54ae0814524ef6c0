"""The `${...}` placeholders that hosts fill in."""

import os
import re
from pathlib import Path

from apikin_server.mcp.pull.errors import PullError

_PLACEHOLDER = re.compile(r"\$\{([^{}]*)\}")
_VARIABLE = re.compile(r"(?:env:)?([A-Za-z_]\w*)(?::-(.*))?", re.DOTALL)
_HOST_FOLDERS = (".vscode", ".cursor", ".roo", ".gemini")


class Variables:
    """Fills in one server's placeholders. `used` has the variables that it took."""

    def __init__(self, config: Path) -> None:
        folder = config.absolute().parent
        self._known = {
            "workspaceFolder": str(folder.parent if folder.name in _HOST_FOLDERS else folder),
            "userHome": os.path.expanduser("~"),  # noqa: PTH111 (Path.home can raise)
            "pathSeparator": os.sep,
            "/": os.sep,
        }
        self.used: list[tuple[str, str]] = []

    def expand(self, text: str) -> str:
        return _PLACEHOLDER.sub(lambda match: self._value(match[1]), text)

    def _value(self, placeholder: str) -> str:
        if placeholder in self._known:
            return self._known[placeholder]
        match = _VARIABLE.fullmatch(placeholder)
        if not match:
            kind = "${input:...}" if placeholder.startswith("input:") else "one of its ${...}"
            raise PullError(f"{kind} is not supported; write ${{env:NAME}} and set that variable")
        name, default = match.groups()
        value = os.environ.get(name)
        if not value and default is not None:
            value = default
        if value is None:
            raise PullError(f"the variable {name} is not set")
        self.used.append((name, value))
        return value
