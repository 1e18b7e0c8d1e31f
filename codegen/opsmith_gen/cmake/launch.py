"""Runs the generator that this file belongs to, whichever other one is installed."""

import sys
from importlib import import_module
from importlib.machinery import PathFinder
from pathlib import Path

if __name__ == "__main__":
    # The import hook of another checkout's editable install would win, even under build isolation.
    sys.meta_path.insert(0, PathFinder)
    sys.path[0] = str(Path(__file__).parents[2])
    import_module("opsmith_gen.configure").main()
