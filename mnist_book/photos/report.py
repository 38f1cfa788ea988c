"""The report on a photo directory: what was left out and why, and each class's image counts."""

from pathlib import Path

SMALL_CLASS_THRESHOLD = 20  # a smaller class has under 4 validation images


def escape_unprintable(text: str) -> str:
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)


class Report:
    def __init__(self) -> None:
        self.causes_by_name: dict[str, str] = {}
        self.class_lines: list[str] = []

    def exclude(self, name: Path, cause: str) -> None:
        self.causes_by_name[name.as_posix()] = cause

    def add_class(self, class_name: str, train_count: int, val_count: int) -> None:
        line = f"  {class_name}: {train_count:,} training, {val_count:,} validation"
        if train_count + val_count < SMALL_CLASS_THRESHOLD:
            line += f"; too few to measure its accuracy, so collect {SMALL_CLASS_THRESHOLD} or more"
        self.class_lines.append(line)

    def __str__(self) -> str:
        lines = [f"Left out: {len(self.causes_by_name):,}"]
        lines += [f"  {name}: {cause}" for name, cause in sorted(self.causes_by_name.items())]
        lines += [f"Classes: {len(self.class_lines):,}", *self.class_lines]
        return "\n".join(map(escape_unprintable, lines))
