"""A pytest plugin. Under xdist the workers run the tests and the controls, and the controller reports."""

import os

import pytest

from surety_assertions import control_for
from surety_report import Report, changed_in, control, in_folder


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config):
    # A conftest.py may import the product, which may end the process.
    early_config.surety_report = None if "PYTEST_XDIST_WORKER" in os.environ else Report.begin("pytest")


def pytest_configure(config):
    report = getattr(config, "surety_report", None)
    if report:
        config.pluginmanager.register(Reporter(config, report))
        config.add_cleanup(report.end)
    elif getattr(config, "workerinput", {}).get("surety_report"):
        report = Report(config.workerinput["surety_report"])
    if report:
        config.pluginmanager.register(Watcher(report))
        config.option.continue_on_collection_errors = True
        if report.plants:
            config.option.maxfail = 0


def file_of(config, nodeid):
    return in_folder(os.path.join(str(config.rootdir), nodeid.partition("::")[0]))


class Watcher:
    """In the process that runs the tests."""

    def __init__(self, report):
        self.report = report

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, call):
        outcome = yield
        # A test that is marked as expected to fail may well fail in a changed file.
        if call.excinfo and call.excinfo.typename in ("Skipped", "XFailed", "SkipTest"):
            outcome.get_result().surety_by = changed_in(call.excinfo.tb)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collection_modifyitems(self, config, items):
        """Around the other plugins, so that no filter takes a control out."""
        yield
        if not self.report.plants:
            return
        files = {file_of(config, item.nodeid): item for item in items}
        for file, item in files.items():
            if not isinstance(item, pytest.Function):
                self.report.record(file=file, name=control["name"], status="skipped")
                continue
            module = item.getparent(pytest.Module)
            fails = control_for(file, self.report)
            items.append(pytest.Function.from_parent(module, name=control["name"], callobj=fails))


class Reporter:
    def __init__(self, config, report):
        self.config, self.report = config, report
        self.verdicts = {}

    def record(self, nodeid, status, by=None):
        self.report.record(file=file_of(self.config, nodeid), name=nodeid.partition("::")[2], status=status, by=by)

    def announce(self, nodeids):
        for nodeid in nodeids:
            if nodeid not in self.verdicts:
                self.verdicts[nodeid] = ("passed", None)
                self.record(nodeid, "unfinished")

    def pytest_collection_finish(self, session):
        if not self.config.option.collectonly:
            self.announce(item.nodeid for item in session.items)

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids):
        self.announce(ids)

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node):
        node.workerinput["surety_report"] = self.report.path

    def pytest_collectreport(self, report):
        if not report.passed:
            origin = in_folder(report.longrepr[0]) if report.skipped else None
            self.record(report.nodeid, report.outcome, origin)

    def pytest_runtest_logreport(self, report):
        """A test's verdict is the worst of its phases. A plugin may run a flaky one again."""
        if report.when == "setup":
            self.verdicts[report.nodeid] = ("passed", None)
        is_subtest = hasattr(report, "context")
        if report.failed or (report.skipped and not is_subtest and self.verdicts[report.nodeid][0] != "failed"):
            self.verdicts[report.nodeid] = (report.outcome, getattr(report, "surety_by", None))
        if report.when in ("teardown", "???") and report.outcome != "rerun":
            self.record(report.nodeid, *self.verdicts[report.nodeid])
