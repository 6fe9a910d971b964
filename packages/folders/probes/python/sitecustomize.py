"""Python imports this as it starts. It loads the probe, and then the module of this name that it hides."""

import importlib.machinery
import importlib.util
import os
import sys

import surety_probe  # noqa: F401

_others = [path for path in sys.path if path != os.path.dirname(__file__)]
_hidden = importlib.machinery.PathFinder.find_spec("sitecustomize", _others)
if _hidden:
    _hidden.loader.exec_module(importlib.util.module_from_spec(_hidden))
