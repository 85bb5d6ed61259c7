"""The Rules page: what is in force, and how people have taken to each rule."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from aiohttp import web

from bot.console.rendering import SERVICE, asked, known_repositories, render, repository_named
from bot.model import DAY, RULES_PATH
from bot.repositories.inheritance import file_name
from bot.rules import Rule, RuleSet
from bot.store import rulebooks, scorecard
from bot.store.scorecard import Score

routes = web.RouteTableDef()

DAYS = 30

_ANNOYING = 0.2  # the share of threads in which people undid the rule


@dataclass(frozen=True, slots=True)
class Card:
    rule: Rule
    repository: str  # empty for the server's rules, wherever they apply
    score: Score
    today: int

    def total(self, metric: str) -> int:
        return self.score.counts[metric].total()

    @property
    def fired(self) -> int:
        return self.total("fired") + self.total("shadow")

    @property
    def delivered(self) -> int:
        return len(self.score.delivered)

    @property
    def undone(self) -> int:
        return len(self.score.undone)

    @property
    def share(self) -> float:
        return self.undone / max(self.delivered, 1)

    @property
    def annoying(self) -> bool:
        return self.share >= _ANNOYING

    @property
    def ways(self) -> list[int]:
        """Labels taken back, replies muted or deleted, and closes reopened."""
        by_action = self.score.undone_by_action
        counted_by_1_0 = {"label": self.total("taken_back"), "comment": self.total("muted")}
        return [len(by_action[a]) + counted_by_1_0.get(a, 0) for a in ("label", "comment", "close")]

    @property
    def days(self) -> list[tuple[int, int]]:
        """Times fired and threads undone, oldest first."""
        fired = self.score.counts["fired"] + self.score.counts["shadow"]
        undone = Counter(self.score.undone.values())
        return [(fired[day], undone[day]) for day in range(self.today - DAYS + 1, self.today + 1)]

    @property
    def peak(self) -> int:
        return max(1, *map(max, self.days))


@routes.get("/rules")
async def show(request: web.Request) -> web.Response:
    service = request.app[SERVICE]
    context, server = service.context, service.repository_rules.server
    repositories = await known_repositories(service)
    name = asked(request, "repository")
    chosen = await repository_named(service, name, repositories) if name else None
    scores = await context.database.run(scorecard.scores, context.now() - (DAYS - 1) * DAY)
    today = int(context.now() // DAY)

    def cards_of(rules: RuleSet, name: str, by_rule: dict[str, Score]) -> list[Card]:
        return [Card(r, name, by_rule.get(r.id, Score()), today) for r in rules.rules.values()]

    by_repository: dict[int, dict[str, Score]] = defaultdict(dict)
    for (repository_id, rule), score in scores.items():
        by_repository[repository_id][rule] = score
    faults, origins = server.faults, [str(server.path)]
    if chosen:
        in_force = await service.repository_rules.stored(chosen)
        cards = cards_of(in_force.rules, chosen.name, by_repository[chosen.id])
        faults = in_force.rulebook.faults + faults
        if in_force.rulebook.sources != ():
            own = [file_name(source.repository) for source in in_force.rulebook.sources or ()]
            inherited = (card.rule.at.file for card in cards if card.rule.at.file != RULES_PATH)
            origins = list(dict.fromkeys([*own, *inherited]))
    else:
        cards, servers = [], defaultdict[str, Score](Score)
        for repository in (r for r in repositories if r.id in by_repository):
            rules = (await service.repository_rules.stored(repository)).rules
            for card in cards_of(rules, repository.name, by_repository[repository.id]):
                if card.rule.at.file == str(server.path):
                    servers[card.rule.id].add(card.score)
                elif card.fired or card.delivered:
                    cards.append(card)
        cards += cards_of(server.rules, "", servers)
    return render(
        request,
        "rules",
        repositories=[repository.name for repository in repositories],
        chosen=chosen.name if chosen else "",
        broken=await context.database.run(rulebooks.broken),
        origins=origins,
        server_file=str(server.path),
        faults=faults,
        cards=sorted(cards, key=lambda card: (-card.share, -card.fired)),
        days=DAYS,
    )
