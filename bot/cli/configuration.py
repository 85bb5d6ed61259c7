"""Where commands find their variables and their rules."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click
from dotenv import dotenv_values

import bot
from bot.cli import Failure
from bot.endpoint import Endpoint
from bot.environment import Environment, SettingsError
from bot.model import RULES_PATH
from bot.model.errors import StoreError
from bot.rules import RuleSet, RulesFile, compile_rules
from bot.rules.loader import read_rules_file

DATA = Path(bot.__file__).parent / "data"


def environment(env_file: Path | None = None, rules: Path | None = None) -> Environment:
    if env_file and not env_file.is_file():
        raise Failure(f"{env_file}: no such file")
    try:
        saved = dotenv_values(env_file or ".env", interpolate=False, encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise Failure(f"{env_file or '.env'}: this is not UTF-8; save it as UTF-8") from None
    given = {name.removesuffix("_FILE") for name, value in os.environ.items() if value}
    lacking = {k: v for k, v in saved.items() if v and k.removesuffix("_FILE") not in given}
    chosen = {"FOLLOWUP_RULES": str(rules)} if rules else {}
    return Environment({**os.environ, **lacking, **chosen})


@contextmanager
def explaining_setup_faults() -> Iterator[None]:
    try:
        yield
    except SettingsError as error:
        raise Failure(str(error)) from None
    except StoreError as error:
        raise Failure(f"DATABASE_URL cannot be used: {error}") from None


def endpoint_in_use() -> Endpoint | None:
    with explaining_setup_faults():
        return Endpoint.read(environment())


def mxnet_rules() -> Path:
    """A wheel holds a copy of the checkout's rules.yaml."""
    packaged = DATA / "mxnet.yaml"
    return packaged if packaged.exists() else DATA.parents[1] / "rules.yaml"


def rules_path(given: Path | None) -> Path:
    """If none is named and there is no rules.yaml, it is the checkout's own."""
    server_file = environment().rules
    is_unnamed = not (server_file.exists() or environment().get("FOLLOWUP_RULES"))
    is_in_checkout = is_unnamed and Path(RULES_PATH).exists()
    return given or (Path(RULES_PATH) if is_in_checkout else server_file)


def rules_files(path: Path | None, parents: Sequence[Path]) -> list[RulesFile]:
    """The file and what it extends. Unless a parent is given, `default` is the server's file."""
    server_file = environment().rules
    paths = [rules_path(path)]
    files = [RulesFile(read_rules_file(paths[0]), str(paths[0]))]
    spare = list(parents)
    while name := files[-1].extends:
        default = name == "default" and server_file.exists() and server_file not in paths
        if not (spare or default):
            click.echo(
                f"{files[-1].extends_at}: warning: {name} was not found, so what comes from it "
                "is left out; give a copy with --parent",
                err=True,
            )
            files[-1].detach()
            break
        paths.append(spare.pop(0) if spare else server_file)
        files.append(RulesFile(read_rules_file(paths[-1]), str(paths[-1])))
    return files


def load(path: Path | None, parents: Sequence[Path]) -> RuleSet:
    return compile_rules(rules_files(path, parents))
