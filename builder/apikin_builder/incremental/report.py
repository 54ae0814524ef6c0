"""Says what a rebuild reused."""

from dataclasses import dataclass, field

from apikin_builder.incremental.changes import MAX_DRIFT
from apikin_core.catalog.model import Level


@dataclass(slots=True)
class Reuse:
    is_rebuild: bool = False  # whether the previous index could be used at all
    obstacle: str = ""  # why nothing that was learnt was kept
    files: int = 0
    files_kept: int = 0
    items: dict[Level, int] = field(default_factory=dict)
    items_kept: dict[Level, int] = field(default_factory=dict)  # without relearnt levels
    neighbours: dict[Level, int] = field(default_factory=dict)  # lists that were kept

    def lines(self) -> list[str]:
        if not self.is_rebuild:
            return [f"Built in full: {self.obstacle}"] if self.obstacle else []
        lines = [f"Reused {self.files_kept:,} of {self.files:,} files"]
        for level, count in self.items.items():
            if level in self.items_kept:
                lines.append(
                    f"Reused the topics of {self.items_kept[level]:,} of {count:,} {level}s, "
                    f"and {self.neighbours.get(level, 0):,} neighbour lists"
                )
            else:
                cause = self.obstacle or f"over {MAX_DRIFT:.0%} changed since they were last learnt"
                lines.append(f"Relearnt the {level}s: {cause}")
        return lines
