"""Loaded into every Python process of a check. It attaches to pytest, to unittest or to a test script."""

import importlib.util
import os
import sys

from surety_report import in_folder, plan


class AfterImport:
    """Calls back once a module has been imported, so that nothing is imported which the program wouldn't."""

    def __init__(self, name, callback):
        self.name, self.callback, self.is_asking = name, callback, False
        sys.meta_path.insert(0, self)

    def find_spec(self, name, path=None, target=None):
        if name != self.name or self.is_asking:
            return None
        self.is_asking = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self.is_asking = False
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_call(module):
                # Not sooner: `python -m` looks for a module before it imports it.
                if self in sys.meta_path:
                    sys.meta_path.remove(self)
                execute(module)
                self.callback(module)

            spec.loader.exec_module = execute_and_call
        return spec


def add_plugin(config):
    config.default_plugins += ("surety_pytest",)


def watch_unittest(_):
    import surety_unittest

    surety_unittest.attach()


def restart_under_watch():
    """How a script ends can be seen only from around it."""
    script = getattr(sys, "argv", [""])[0]
    if "SURETY_REPORT" in os.environ or not script or in_folder(script) not in plan["scripts"]:
        return
    given = getattr(sys, "orig_argv", sys.argv)
    options = given[1 : len(given) - len(sys.argv)]
    watcher = os.path.join(os.path.dirname(__file__), "surety_script.py")
    os.execv(sys.executable, [sys.executable, *options, watcher, *sys.argv])


restart_under_watch()
AfterImport("_pytest.config", add_plugin)
AfterImport("unittest", watch_unittest)
