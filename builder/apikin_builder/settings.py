"""What a build can be told, and the defaults that follow from a catalogue's size."""

import math
from dataclasses import dataclass, fields

MAX_TOPICS = 512
MAX_ASSIGN = 10


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    """Each field is an option of `apikin build`. None means "from the catalogue's size"."""

    topics: int | None = None
    assign: int = 4  # the paper's best
    minsup: int | None = None
    topic_model: str = "ctm"
    seed: int = 0
    exclude: tuple[str, ...] = ()
    skip_invalid: bool = False

    def topic_count(self, items: int) -> int:
        return self.topics or max(2, min(96, round(0.75 * math.sqrt(items))))

    def least_support(self, items: int) -> int:
        return self.minsup or max(1, math.isqrt(items) // 4)

    def as_text(self) -> dict[str, str]:
        """The settings that were given or have a fixed default, by option name."""
        values = {field.name.replace("_", "-"): getattr(self, field.name) for field in fields(self)}
        return {
            name: ", ".join(map(str, value)) if isinstance(value, tuple) else str(value)
            for name, value in values.items()
            if value is not None and value != () and value is not False
        }
