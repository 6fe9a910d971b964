import sys

FALSE_CLAIMS = {
    "assertEqual": [(1, 2), ("a", "b"), ([1], [2]), ((1,), (2,)), ({1: 1}, {1: 2}), ({1}, {2})],
    "assertNotEqual": [(1, 1)],
    "assertAlmostEqual": [(1, 2)],
    "assertCountEqual": [([1], [2])],
    "assertListEqual": [([1], [2])],
    "assertDictEqual": [({1: 1}, {1: 2})],
    "assertSequenceEqual": [([1], [2])],
    "assertGreaterEqual": [(1, 2)],
    "assertLessEqual": [(2, 1)],
    "assertRaisesRegex": [(KeyError, "a", int)],
    "assertTrue": [(False,)],
    "assertFalse": [(True,)],
    "assertIs": [(1, None)],
    "assertIsNone": [(1,)],
    "assertIsNotNone": [(None,)],
    "assertIsInstance": [(1, str)],
    "assertIn": [(1, [])],
    "assertNotIn": [(1, [1])],
    "assertGreater": [(1, 2)],
    "assertLess": [(2, 1)],
    "assertRegex": [("a", "b")],
    "assertRaises": [(KeyError, int)],
    "fail": [()],
}


def false_claims():
    if "unittest" in sys.modules:
        case = sys.modules["unittest"].TestCase()
        for name, tries in FALSE_CLAIMS.items():
            for arguments in tries:
                yield name, lambda: getattr(case, name)(*arguments)
    if "pytest" in sys.modules:
        pytest = sys.modules["pytest"]

        def approx():
            if not 1.0 == pytest.approx(2.0):
                raise AssertionError

        def raises():
            with pytest.raises(KeyError):
                pass

        yield from [("pytest.approx", approx), ("pytest.raises", raises), ("pytest.fail", lambda: pytest.fail(""))]


def find_disarmed():
    """The name of the first assertion that accepts what is false."""
    for name, claim in false_claims():
        try:
            claim()
        except BaseException:
            continue
        return name
    return None


def control_for(file, report):
    """A test that fails, unless an assertion has been disarmed."""

    def fails(*_):
        disarmed = find_disarmed()
        if not disarmed:
            raise AssertionError("control")
        report.record(file=file, disarmed=disarmed)

    return fails
