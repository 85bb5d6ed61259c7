"""Start `followup run` from this checkout, with the libraries in the folder that is named."""

import sys
from pathlib import Path

sys.path[:0] = [str(Path(__file__).parents[1]), sys.argv.pop(1)]

from bot.cli import main

main()
