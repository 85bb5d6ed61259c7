"""`followup setup`"""

import asyncio
import base64
import re
import sys
import tempfile
import webbrowser
from pathlib import Path
from secrets import token_hex

import click
from dotenv.parser import parse_stream
from yarl import URL

from bot.cli import Failure
from bot.cli.configuration import environment, mxnet_rules
from bot.cli.options import PATH, port_option
from bot.cli.remote import api_url
from bot.github.manifest import Registered, manifest, registering

_CONSOLE_TOKEN = re.compile(rb"(?m)^\s*(export )?FOLLOWUP_CONSOLE_TOKEN *= *\S")
_REPLACED = ("GITHUB_API_URL", "GITHUB_APP_ID", "GITHUB_PRIVATE_KEY", "GITHUB_WEBHOOK_SECRET")


@click.command()
@click.option(
    "--webhook-url",
    prompt="Where should GitHub send webhooks (https://HOST/webhook)?",
    help="Where GitHub is to send webhooks, as https://HOST/webhook.",
)
@click.option("--org", default="", help="Register under this organisation.")
@click.option("--name", default="", help="The App's name. GitHub lets you change it.")
@click.option("--github-url", default="", help="An Enterprise Server, as https://HOST.")
@click.option("--public", is_flag=True, help="Let others install it.")
@click.option(
    "--discussions/--no-discussions", default=True, help="Let it work in Discussions, or not."
)
@click.option(
    "--env-file", type=PATH, default=".env", help="Where the credentials go, if not .env."
)
@click.option("--force", is_flag=True, help="Replace the credentials in that file.")
@click.option("--browser/--no-browser", default=True, help="Open the page in a browser, or not.")
@port_option
def run(
    webhook_url: str,
    org: str,
    name: str,
    github_url: str,
    public: bool,
    discussions: bool,
    env_file: Path,
    force: bool,
    browser: bool,
    port: int,
) -> None:
    """Register a GitHub App, and save its credentials."""
    hook = _address(webhook_url, "--webhook-url")
    site, api = _site_and_api(github_url)
    if env_file.exists() and not force:
        force = sys.stdin.isatty() and click.confirm(f"{env_file} exists. Replace its credentials?")
        if not force:
            raise Failure(f"{env_file} exists. Name another with --env-file, or pass --force.")
    wanted = manifest(
        name or f"followup-{org or token_hex(3)}"[:34],
        str(hook if hook.path != "/" else hook / "webhook"),
        public=public,
        discussions=discussions,
    )
    form = site / "organizations" / org if org else site

    async def register() -> Registered:
        async with registering(wanted, form / "settings/apps/new", api, port) as (page, done):
            click.echo(f"Open {page} to register the App on {site.host}.")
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
    raise click.BadParameter("give a whole address, starting with https://", param_hint=option)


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
    click.echo(f"\nRegistered {app.slug}. Its credentials and a console token are in {saved}.")
    if not app.webhook_secret:
        click.echo("Copy GITHUB_WEBHOOK_SECRET from there into the App's settings on GitHub.")
    click.echo(f"Install it: {app.html_url}/installations/new")
    option = "" if saved.resolve() == Path(".env").resolve() else f" --env-file {saved}"
    rules = environment(saved).rules
    if rules.is_file() and rules.read_bytes() != mxnet_rules().read_bytes():
        click.echo(f"Then run:   followup serve{option}")
    else:  # a checkout's own rules.yaml is MXNet's
        click.echo(f"Then run:   followup serve --rules my-rules.yaml{option}")
        click.echo("Name your own rules file there. If you have none, `followup init` writes one.")
