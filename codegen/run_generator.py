"""Runs the generator of this checkout, whichever other one is installed. CMake calls this."""

import runpy
import sys
from importlib.machinery import PathFinder

# The import hook of an editable install would otherwise win, even under build isolation.
sys.meta_path.insert(0, PathFinder)
runpy.run_module("opsmith_gen", run_name="__main__")
