"""Listens to unittest's text runner, which `unittest.main` and most frameworks on top of it use."""

import sys
import unittest

from surety_assertions import control_for
from surety_report import Report, changed_in, control

VERDICTS = {
    "addSuccess": "passed",
    "addFailure": "failed",
    "addError": "failed",
    "addUnexpectedSuccess": "failed",
    "addSkip": "skipped",
    "addExpectedFailure": "skipped",
}

report = None


def attach():
    unittest.TestProgram.__init__ = reported(unittest.TestProgram.__init__)
    unittest.TextTestRunner.run = reported(listening(unittest.TextTestRunner.run))


def reported(method):
    """The report begins before the tests are loaded, since loading them may end the process."""

    def wrapper(self, *args, **kwargs):
        global report
        report = Report.begin("unittest") or report
        try:
            return method(self, *args, **kwargs)
        finally:
            # The program has run its tests with a runner of its own.
            if report and hasattr(self, "result"):
                report.end()
                report = None

    return wrapper


def identify(test):
    """The loader makes a test of a module that fails or skips as it is imported."""
    module = type(test).__module__
    if module == "unittest.loader":
        return {"file": test._testMethodName, "name": ""}
    if not isinstance(test, unittest.TestCase):
        return {"file": "", "name": test.id(), "group": True}
    return {"file": module, "name": test.id().replace(f"{module}.", "", 1)}


def tests_in(suite):
    if isinstance(suite, unittest.TestSuite):
        return [test for inner in suite for test in tests_in(inner)]
    return [suite] if isinstance(suite, unittest.TestCase) else []


def control_in(module, own):
    members = {"__module__": module, "runTest": control_for(module, own)}
    return type(control["name"], (unittest.TestCase,), members)()


def listen(result, own):
    verdicts = {}

    def note(test, status):
        if verdicts.get(test.id()) != "failed":
            verdicts[test.id()] = status
            _, error, traceback = sys.exc_info()
            by = changed_in(traceback) if isinstance(error, unittest.SkipTest) else None
            own.record(**identify(test), status=status, by=by)

    def hearing(method, status):
        def wrapper(test, *details):
            if not hasattr(test, "test_case"):
                note(test, status)
            return method(test, *details)

        return wrapper

    def add_subtest(test, subtest, error, method=result.addSubTest):
        if error:
            note(test, "failed")
        return method(test, subtest, error)

    for name, status in VERDICTS.items():
        setattr(result, name, hearing(getattr(result, name), status))
    result.addSubTest = add_subtest
    return result


def listening(run):
    def wrapper(runner, suite):
        global report
        own, report = report, None
        if not own:
            return run(runner, suite)
        if own.plants:
            runner.failfast = False
            modules = dict.fromkeys(type(test).__module__ for test in tests_in(suite))
            suite = unittest.TestSuite([suite, *(control_in(module, own) for module in modules)])
        make_result = runner._makeResult
        runner._makeResult = lambda: listen(make_result(), own)
        result = run(runner, suite)
        own.end()
        return result

    return wrapper
