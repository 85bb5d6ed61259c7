"""What `init --from` tells the user."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class Notes:
    found: list[str] = field(default_factory=list)
    guessed: list[str] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)  # each names its file and says why
    advice: list[str] = field(default_factory=list)
