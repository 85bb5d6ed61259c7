"""`followup setup`"""

import asyncio
import base64
import re
import sys
import tempfile
import webbrowser
from pathlib import Path
from secrets import token_hex
from typing import Annotated

import typer
from dotenv.parser import parse_stream
from yarl import URL

from bot.cli import Failure
from bot.cli.configuration import environment, mxnet_rules
from bot.cli.remote import api_url
from bot.github.manifest import Registered, manifest, registering

_CONSOLE_TOKEN = re.compile(rb"(?m)^\s*(export )?FOLLOWUP_CONSOLE_TOKEN *= *\S")
_REPLACED = ("GITHUB_API_URL", "GITHUB_APP_ID", "GITHUB_PRIVATE_KEY", "GITHUB_WEBHOOK_SECRET")


def run(
    webhook_url: Annotated[
        str, typer.Option(prompt="Where should GitHub send webhooks (https://HOST/webhook)?")
    ],
    org: Annotated[str, typer.Option(help="Register under this organisation.")] = "",
    name: Annotated[str, typer.Option(help="The App's name. GitHub lets you change it.")] = "",
    github_url: Annotated[
        str, typer.Option(help="An Enterprise Server, as https://HOST.", show_default=False)
    ] = "",
    public: Annotated[bool, typer.Option("--public", help="Let others install it.")] = False,
    env_file: Annotated[Path, typer.Option(help="Where the credentials go.")] = Path(".env"),
    force: Annotated[
        bool, typer.Option("--force", help="Replace the credentials in that file.")
    ] = False,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
    port: Annotated[int, typer.Option(help="The page's port on loopback; 0 picks one.")] = 0,
) -> None:
    """Register a GitHub App in the browser, and save its credentials."""
    hook = _address(webhook_url, "--webhook-url")
    site, api = _site_and_api(github_url)
    if env_file.exists() and not force:
        force = sys.stdin.isatty() and typer.confirm(f"{env_file} exists. Replace its credentials?")
        if not force:
            raise Failure(f"{env_file} exists. Name another with --env-file, or pass --force.")
    wanted = manifest(
        name or f"followup-{org or token_hex(3)}"[:34],
        str(hook if hook.path != "/" else hook / "webhook"),
        public=public,
    )
    form = site / "organizations" / org if org else site

    async def register() -> Registered:
        async with registering(wanted, form / "settings/apps/new", api, port) as (page, done):
            typer.echo(f"Open {page} to register the App on {site.host}.")
            if browser:
                await asyncio.to_thread(webbrowser.open, page)
            return await done

    # GitHub shows the key once, so find out first whether the file can be written.
    tempfile.TemporaryFile(dir=env_file.parent).close()
    kept = _other_lines(env_file) if env_file.exists() else b""
    app = asyncio.run(register())
    with tempfile.NamedTemporaryFile(
        dir=env_file.parent, prefix=f"{env_file.name}.", delete=False
    ) as file:
        file.write(
            _variables(app, api, has_console_token=bool(_CONSOLE_TOKEN.search(kept))).encode()
            + kept
        )
    draft = Path(file.name)
    _conclude(app, draft.replace(env_file) if force or not env_file.exists() else draft)


def _other_lines(env_file: Path) -> bytes:
    """All but the old App's credentials, which may span several lines."""
    with env_file.open(encoding="utf-8-sig", errors="surrogateescape") as file:
        entries = [
            e for e in parse_stream(file) if (e.key or "").removesuffix("_FILE") not in _REPLACED
        ]
    return "".join(entry.original.string for entry in entries).encode(errors="surrogateescape")


def _address(text: str, option: str) -> URL:
    try:
        if (url := URL(text.strip())).scheme in ("http", "https") and url.host:
            return url
    except ValueError:
        pass
    raise typer.BadParameter("give a whole address, starting with https://", param_hint=option)


def _site_and_api(github_url: str) -> tuple[URL, str]:
    """github.com and ghe.com have the API on a host of its own, Enterprise Server under a path."""
    if not github_url:
        api = URL(api_url())
        host = (api.host or "").removeprefix("api.") if api.path == "/" else api.host or ""
        return api.origin().with_host(host), str(api)
    site = _address(github_url, "--github-url").origin()
    if site.host == "github.com" or str(site.host).endswith(".ghe.com"):
        return site, str(site.with_host(f"api.{site.host}"))
    return site, str(site / "api/v3")


def _variables(app: Registered, api: str, *, has_console_token: bool) -> str:
    """One unquoted line each, since `docker run --env-file` takes quotes and breaks literally."""
    variables = {
        "GITHUB_API_URL": api,
        "GITHUB_APP_ID": app.id,
        "GITHUB_PRIVATE_KEY": base64.b64encode(app.pem.encode()).decode(),
        "GITHUB_WEBHOOK_SECRET": app.webhook_secret or token_hex(24),
    }
    if not has_console_token:
        variables["FOLLOWUP_CONSOLE_TOKEN"] = token_hex(24)
    return "".join(f"{name}={value}\n" for name, value in variables.items())


def _conclude(app: Registered, saved: Path) -> None:
    typer.echo(f"\nRegistered {app.slug}. Its credentials and a console token are in {saved}.")
    if not app.webhook_secret:
        typer.echo("Copy GITHUB_WEBHOOK_SECRET from there into the App's settings on GitHub.")
    typer.echo(f"Install it: {app.html_url}/installations/new")
    option = "" if saved.resolve() == Path(".env").resolve() else f" --env-file {saved}"
    rules = environment(saved).rules
    if rules.is_file() and rules.read_bytes() != mxnet_rules().read_bytes():
        typer.echo(f"Then run:   followup serve{option}")
    elif Path("my-rules.yaml").exists():
        typer.echo(f"Then run:   followup serve --rules my-rules.yaml{option}")
    else:  # a checkout's own rules.yaml is MXNet's
        typer.echo("Then run:   followup init my-rules.yaml --from YOUR-CHECKOUT")
        typer.echo(f"            followup serve --rules my-rules.yaml{option}")
