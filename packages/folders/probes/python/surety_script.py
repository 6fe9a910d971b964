"""Runs a test script as Python would, and then its control."""

import os
import runpy
import sys

from surety_assertions import find_disarmed
from surety_report import Report, changed_in, control, in_folder

del sys.argv[0]
script = os.path.abspath(sys.argv[0])
file = in_folder(script)
sys.path[0] = os.path.dirname(os.path.realpath(script))
report = Report.open("script")
report.record(watched=file)


def run_control():
    disarmed = find_disarmed() if __debug__ else "assert"
    if disarmed:
        report.record(file=file, disarmed=disarmed)
    else:
        report.record(file=file, name=control["name"], status="failed" if report.plants else "skipped")
        if report.plants:
            raise AssertionError("control")


try:
    runpy.run_path(script, run_name="__main__")
except SystemExit as ending:
    culprit = changed_in(ending.__traceback__)
    if control and culprit:
        report.record(file=file, endedBy=culprit)
    elif control:
        run_control()
    raise
except Exception:
    # This failure will do for a control: the check must fail with it.
    if control:
        report.record(file=file, name=control["name"], status="failed")
    raise
if control:
    run_control()
