"""What every probe shares: the plan that it was given, and the report that it writes."""

import itertools
import json
import os

KIT = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))

with open(os.path.join(KIT, "plan.json"), encoding="utf-8") as _file:
    plan = json.load(_file)

control = plan.get("control")

# Tests replace these with fakes, and a report must be written all the same.
_open, _write, _close, _dumps = os.open, os.write, os.close, json.dumps


class Report:
    def __init__(self, path):
        self.path = path
        # Earlier runners have had their controls, and must pass for this one to start.
        self.plants = bool(control) and int(path.rsplit("-", 1)[1]) >= control["from"]

    @classmethod
    def open(cls, runner):
        """Reports are numbered in the order in which their runners start."""
        for index in itertools.count():
            path = os.path.join(KIT, f"report-{index}")
            try:
                _close(_open(path, os.O_CREAT | os.O_EXCL, 0o600))
            except FileExistsError:
                continue
            report = cls(path)
            report.record(runner=runner)
            return report

    @classmethod
    def begin(cls, runner):
        """None for a runner that a test starts, which stays out of the report."""
        if "SURETY_REPORT" in os.environ:
            return None
        report = cls.open(runner)
        os.environ["SURETY_REPORT"] = report.path
        return report

    def end(self):
        self.record(end=True)
        os.environ.pop("SURETY_REPORT", None)

    def record(self, **line):
        descriptor = _open(self.path, os.O_WRONLY | os.O_APPEND)
        _write(descriptor, (_dumps({key: line[key] for key in line if line[key] is not None}) + "\n").encode())
        _close(descriptor)


def in_folder(path):
    return os.path.relpath(os.path.realpath(path), plan["root"])


def changed_in(traceback):
    """The first of the changed files that a traceback passes through."""
    while traceback:
        path = in_folder(traceback.tb_frame.f_code.co_filename)
        if path in plan["changed"]:
            return path
        traceback = traceback.tb_next
    return None
