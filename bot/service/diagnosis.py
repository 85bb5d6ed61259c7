"""Compare a configuration with what GitHub knows of the App. Nothing is written there."""

from collections import Counter
from collections.abc import AsyncIterator, Iterator
from ipaddress import ip_address

from msgspec import Struct
from yarl import URL

from bot.github import wire
from bot.github.auth import (
    DISCUSSION_EVENTS,
    DISCUSSION_PERMISSIONS,
    EVENTS,
    PERMISSIONS,
    App,
    Registration,
)
from bot.github.reads import Reads
from bot.github.session import open_session
from bot.github.transport import Server
from bot.model import RULES_PATH, Repository
from bot.model.errors import GitHubError, PermanentError
from bot.replay.review import counted, idle_notice, review
from bot.repositories import inheritance
from bot.rules import RulesError, RuleSet, compile_rules
from bot.rules.ruleset import NO_RULES
from bot.service.check_result import CheckResult
from bot.service.model_diagnosis import diagnose_model
from bot.service.server_rules import ServerRules
from bot.service.settings import Settings

_MAX_CHECKED = 20  # installations, and repositories of each
_OPTIONAL = {
    "pull_requests": "pull requests get no replies",
    "pull_request": "rules do not see pull requests being opened or changed",
    "contents": "repositories cannot have rules of their own",
    "push": "a changed rules file takes hours to apply",
    "discussions": "rules do not act in discussions",
    "discussion": "rules do not see discussions being opened or changed",
    "discussion_comment": "rules do not see comments in discussions",
    "checks": "a pull request that changes the rules is not checked",
}
_DELIVERY_FIXES = {
    401: "make GITHUB_WEBHOOK_SECRET the secret in the App's settings",
    404: "end the webhook URL with /webhook",
    405: "end the webhook URL with /webhook",
    503: "see whether the service can write to its database",
}


class _Hook(Struct):
    url: str = ""


async def diagnose(settings: Settings) -> AsyncIterator[CheckResult]:
    server_rules = None
    try:
        server_rules = ServerRules(settings.rules)
        if faults := (found := review([server_rules.file()])).faults:
            raise RulesError(faults)
        yield CheckResult("ok", f"{settings.rules}: {found.summary}")
    except RulesError as error:
        yield CheckResult("FAULT", str(error), "fix the rules until `followup check` passes")
    yield await diagnose_model(settings.llm, server_rules.rules if server_rules else NO_RULES)
    async with open_session(settings.api_url) as session:
        app = App(Server(session, settings.api_url), settings.app_id, settings.private_key)
        try:
            registration = await app.registration()
        except GitHubError as error:
            fix = "check GITHUB_API_URL, and that this machine can reach it"
            if isinstance(error, PermanentError):
                fix = "check GITHUB_APP_ID, and that GITHUB_PRIVATE_KEY is a key of that App"
            yield CheckResult("FAULT", f"GitHub does not accept the App: {error}", fix)
            return
        yield CheckResult("ok", f"the key belongs to the App {registration.slug}")
        for result in (_clock(app), *_access(registration)):
            yield result
        for part in (_webhook(app), _installations(app, registration, settings, server_rules)):
            try:
                async for result in part:
                    yield result
            except GitHubError as error:
                yield CheckResult("FAULT", f"a check could not be made: {error}", "run this again")


def _clock(app: App) -> CheckResult:
    if abs(drift := app.api.transport.drift) <= 30:
        return CheckResult("ok", "the clock agrees with GitHub's")
    side = "behind" if drift > 0 else "ahead of"
    return CheckResult("FAULT", f"the clock is {abs(drift):.0f} s {side} GitHub's", "turn on NTP")


def _lacking(granted: dict[str, str]) -> dict[str, str]:
    wanted = PERMISSIONS | DISCUSSION_PERMISSIONS
    return {n: level for n, level in wanted.items() if granted.get(n) not in (level, "write")}


def _access(registration: Registration) -> Iterator[CheckResult]:
    lacking = {
        name: f"the permission {name}: {level}"
        for name, level in _lacking(registration.permissions).items()
    }
    # The events can be chosen only once the permission is there.
    wanted = EVENTS if "discussions" in lacking else EVENTS + DISCUSSION_EVENTS
    events = [(name, f"the event {name}") for name in wanted if name not in registration.events]
    for name, what in [*lacking.items(), *events]:
        fix = "add it in the App's settings, under Permissions & events"
        if name in _OPTIONAL:
            yield CheckResult("warning", f"the App lacks {what}, so {_OPTIONAL[name]}", fix)
        else:
            yield CheckResult("FAULT", f"the App lacks {what}", fix)
    if not lacking and not events:
        yield CheckResult("ok", "the App has the permissions and events that it needs")


def _is_local(host: str) -> bool:
    try:
        return not ip_address(host).is_global
    except ValueError:
        return host == "localhost"


async def _webhook(app: App) -> AsyncIterator[CheckResult]:
    url = URL((await app.api.item(_Hook, "/app/hook/config")).url)
    fix = "set the webhook URL in the App's settings to https://YOUR-HOST/webhook, or a forwarder's"
    if not url.host:
        yield CheckResult("FAULT", "the App has no webhook address", fix)
    elif _is_local(url.host) and not _is_local(URL(app.server.url).host or ""):
        yield CheckResult(
            "FAULT", f"GitHub may not be able to reach the webhook address {url}", fix
        )
    elif url.path == "/":
        yield CheckResult("warning", f"the webhook address {url} does not end in /webhook", fix)
    else:
        yield CheckResult("ok", f"webhooks go to {url.with_user(None)}")
    recent: list[wire.Delivery] = []
    async for delivery in app.deliveries():
        recent.append(delivery)
        if len(recent) == 100:
            break
    arrived = {delivery.guid for delivery in recent if delivery.succeeded}
    failed = Counter((d.status_code, d.status) for d in recent if d.guid not in arrived)
    for (code, status), count in failed.items():
        text = f"{count} of the last {len(recent)} deliveries failed: {status}"
        fix = _DELIVERY_FIXES.get(code, "start `followup serve`, and make the address lead to it")
        yield CheckResult("warning" if recent[0].succeeded else "FAULT", text, fix)
    if not failed:
        yield CheckResult("ok", "no recent delivery has failed")


async def _installations(
    app: App, registration: Registration, settings: Settings, server_rules: ServerRules | None
) -> AsyncIterator[CheckResult]:
    installed = await app.installed()
    if not installed:
        fix = f"install it at {registration.html_url}/installations/new"
        yield CheckResult("FAULT", "the App is not installed anywhere", fix)
    for entry in installed[:_MAX_CHECKED]:
        owner = wire.person(entry.account).login
        if entry.suspended_at:
            yield CheckResult("warning", f"{owner} has suspended the App", "unsuspend it there")
        elif not settings.serves(owner):
            yield CheckResult("warning", f"{owner} is not served", "add it to FOLLOWUP_OWNERS")
        else:
            if pending := _lacking(entry.permissions).keys() - _lacking(registration.permissions):
                names = ", ".join(sorted(pending))
                yield CheckResult(
                    "warning" if names == "discussions" else "FAULT",
                    f"{owner} has not accepted the App's new permissions: {names}",
                    "accept the request in that account's settings, under GitHub Apps",
                )
            api = app.installation(entry.id).api
            listing = await api.item(
                wire.RepositoryPage, f"/installation/repositories?per_page={_MAX_CHECKED}"
            )
            for listed in listing.repositories:
                repository = Repository(
                    listed.id, listed.full_name, entry.id, is_public=not listed.private
                )
                if server_rules:
                    yield await _repository(app, repository, server_rules, settings)


async def _repository(
    app: App, repository: Repository, server: ServerRules, settings: Settings
) -> CheckResult:
    rules: RuleSet = server.rules
    origin = f"the server's {settings.rules.name}"
    installation = app.installation(repository.installation)
    try:
        if sources := await inheritance.Fetcher(installation, repository).chain():
            rules = compile_rules(inheritance.files_of(sources, server.file))
            origin = f"{RULES_PATH} of {sources[0].repository}"
    except RulesError as error:
        return CheckResult(
            "FAULT", str(error), "fix that file; until then the last good rules apply"
        )
    existing = await Reads(installation.api, repository.name).labels()
    if absent := sorted({name for name, _ in rules.absent_labels(existing)}):
        text = f"{repository.name} lacks labels that the rules name: {', '.join(absent)}"
        return CheckResult("warning", text, "create them, or correct their spelling in the rules")
    text = f"{repository.name} uses {origin}: {counted(len(rules.rules), 'rule')}, and all labels"
    if idle := rules.idle_without_model:
        if not settings.llm:
            text += "" if rules is server.rules else f". {idle_notice(idle)}"
        elif not (repository.is_public or settings.llm_private):
            text += f". Idle, as it is private (see FOLLOWUP_LLM_PRIVATE): {', '.join(idle)}"
    return CheckResult("ok", text)
