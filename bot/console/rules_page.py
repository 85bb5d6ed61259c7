"""The Rules page: what is in force, and how people have taken to each rule."""

from collections import Counter
from dataclasses import dataclass

from aiohttp import web

from bot.console.rendering import SERVICE, asked, render
from bot.model import DAY, RULES_PATH
from bot.repositories.inheritance import file_name
from bot.rules import Rule
from bot.store import activity, rulebooks

routes = web.RouteTableDef()

DAYS = 30

_ANNOYING = 0.2  # the share of firings that people undid


@dataclass(frozen=True, slots=True)
class Card:
    rule: Rule
    fired: int
    asked: int
    answered: int
    taken_back: int
    muted: int
    days: list[tuple[int, int]]  # times fired and times undone, oldest first

    @property
    def undone(self) -> float:
        return min(1, (self.taken_back + self.muted) / max(self.fired, 1))

    @property
    def annoying(self) -> bool:
        return self.undone >= _ANNOYING

    @property
    def peak(self) -> int:
        return max(1, *map(max, self.days))


def _card(rule: Rule, metrics: dict[str, Counter[int]], today: int) -> Card:
    fired = metrics["fired"] + metrics["shadow"]
    undone = metrics["taken_back"] + metrics["muted"]
    days = [(fired[day], undone[day]) for day in range(today - DAYS + 1, today + 1)]
    totals = {name: metrics[name].total() for name in ("asked", "answered", "taken_back", "muted")}
    return Card(rule, fired.total(), days=days, **totals)


@routes.get("/rules")
async def show(request: web.Request) -> web.Response:
    service = request.app[SERVICE]
    context, server = service.context, service.repository_rules.server
    repositories = await context.database.run(rulebooks.repositories)
    chosen = next((r for r in repositories if r.name == asked(request, "repository")), None)
    rules, faults, origins = server.rules, server.faults, [str(server.path)]
    if chosen:
        in_force = await service.repository_rules.stored(chosen)
        rules, faults = in_force.rules, in_force.rulebook.faults + faults
        if in_force.rulebook.sources != ():
            own = [file_name(source.repository) for source in in_force.rulebook.sources or ()]
            inherited = (
                rule.at.file for rule in rules.rules.values() if rule.at.file != RULES_PATH
            )
            origins = list(dict.fromkeys([*own, *inherited]))
    since = context.now() - (DAYS - 1) * DAY
    scores = await context.database.run(activity.scores, chosen.id if chosen else None, since)
    today = int(context.now() // DAY)
    cards = [_card(rule, scores[rule.id], today) for rule in rules.rules.values()]
    return render(
        request,
        "rules",
        repositories=[repository.name for repository in repositories],
        chosen=chosen.name if chosen else "",
        broken=await context.database.run(rulebooks.broken),
        origins=origins,
        server_file=str(server.path),
        faults=faults,
        cards=sorted(cards, key=lambda card: (-card.undone, -card.fired)),
        days=DAYS,
    )
