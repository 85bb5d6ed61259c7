"""For the commands that read a checkout and write a rules file."""

from pathlib import Path

from bot.cli import Failure


def check_folder(folder: Path) -> Path:
    """The checkout's root. Its `.github` folder may be given for it."""
    if not folder.is_dir():
        raise Failure(f"{folder}: no such folder")
    root = folder.resolve()
    return root.parent if root.name == ".github" and not (root / ".github").exists() else root


def refuse_to_overwrite(path: Path, force: bool) -> None:
    if path.exists() and not force:
        raise Failure(f"{path} exists. Name another file, or replace it with --force.")


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
