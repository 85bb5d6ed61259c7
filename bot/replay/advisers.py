"""The search and the language model, as a replay has them."""

from dataclasses import dataclass, field

from bot.model.errors import Unavailable
from bot.model.hits import NO_HITS, Finder, Hit
from bot.model.questions import NO_MODEL, NONE, Choice, Picker, Question


@dataclass(frozen=True, slots=True)
class Advisers:
    finder: Finder = NO_HITS
    picker: Picker = NO_MODEL


NO_ADVISERS = Advisers()


@dataclass(frozen=True, slots=True)
class Consultation:
    """A question to the model, and what came of it."""

    question: Question
    choice: Choice | None
    problem: str = ""

    @property
    def pointer(self) -> Hit | None:
        choice = self.choice
        return self.question.hit_named(choice.name) if choice and choice.is_sure else None

    @property
    def options(self) -> list[tuple[str, str, str]]:
        """The name, the words and the address of each."""
        hits = [(hit.name, hit.title, hit.url) for hit in self.question.hits]
        return hits + [(each.name, each.text, "") for each in self.question.statements]

    @property
    def outcome(self) -> str:
        if not self.choice:
            return f"It gave no answer: {self.problem}."
        certainty = "and is sure" if self.choice.is_sure else "but is not sure"
        return f"It chose {self.choice.name}, {certainty}."


@dataclass(frozen=True, slots=True)
class Recorder(Picker):
    """It notes what another is asked."""

    picker: Picker
    consultations: list[Consultation] = field(default_factory=list)

    @property
    def why_idle(self) -> str:
        return self.picker.why_idle

    async def check_limits(self) -> None:
        await self.picker.check_limits()

    async def pick(self, question: Question) -> Choice:
        try:
            choice = await self.picker.pick(question)
        except Unavailable as error:
            self.consultations.append(Consultation(question, None, str(error)))
            raise
        self.consultations.append(Consultation(question, choice))
        return choice


@dataclass(frozen=True, slots=True)
class StatedChoice(Picker):
    """It picks what an example says. `real` is asked instead about statements, if it is given."""

    names: tuple[str, ...]
    is_sure: bool
    real: Picker | None = None

    async def pick(self, question: Question) -> Choice:
        if self.real and question.statements:
            return await self.real.pick(question)
        if not self.names:
            raise Unavailable("the example states no `choice`")
        # A thread is named by its number, with or without the sign.
        offered = (name for name in question.names if {name, name.lstrip("#")} & set(self.names))
        return Choice(next(offered, NONE), self.is_sure)
