"""Each kind of fault is planted, and found. The library is planted.yaml."""

import sys

import pytest

ALL = ["mypy", "basedpyright", "ty", "pyrefly"]


def arguments(findings):
    """The one argument of each call, however it was passed."""
    return {each["call"].partition("(")[2][:-1].removeprefix("x=") for each in findings}


def details(findings):
    return [each["detail"] for each in findings]


def test_a_stub_that_is_too_wide_is_shown_with_the_call(planted):
    found = planted.about("stub_wide")
    assert arguments(found) == {"None"}
    assert found[0]["fault"] == "accepted-but-type-error"
    assert found[0]["detail"].startswith("TypeError: stub_wide(): argument 'x' must be int")
    assert found[0]["checkers"] == ALL


def test_a_stub_that_is_too_narrow_is_shown_with_what_it_refuses(planted):
    found = planted.about("stub_narrow")
    assert arguments(found) == {"np.int64(1)", "np.int32(1)", "np.uint8(1)"}
    assert {(each["fault"], *each["checkers"]) for each in found} == {("rejected-but-runs", *ALL)}


@pytest.mark.parametrize(
    ("name", "revealed", "given"),
    [
        ("stub_result", "tuple[int, int]", "(int, int, int)"),
        ("stub_any", "tuple[Any, ...]", "(int,)"),
        ("stub_never", "Never", "int"),
        ("stub_dtype", "_32Bit", "NDArray[np.int64]"),
        ("binding_result", "int", "float"),
    ],
)
def test_a_result_of_another_type_is_found(planted, name, revealed, given):
    found = planted.about(name)
    assert {(each["fault"], *each["checkers"]) for each in found} == {("wrong-result-type", *ALL)}
    said, _, seen = found[0]["detail"].replace("builtins.", "").partition(", but gave ")
    # In later stubs of NumPy, float32 is a class and no alias.
    assert revealed in said.replace("numpy.float32", "floating[_32Bit]")
    assert seen == given


def test_a_binding_that_is_too_wide_is_found(planted):
    taken = arguments(planted.about("binding_wide", "rejected-but-runs"))
    assert taken == {"0.5", "np.float16(1)", "np.float64(1)", "np.longdouble(1)"}


def test_a_binding_that_is_too_narrow_is_found(planted):
    refused = arguments(planted.about("binding_narrow", "accepted-but-type-error"))
    assert {"0.5", "np.float32(0.5)"} <= refused
    assert "1" not in refused


@pytest.mark.parametrize(
    ("name", "detail"),
    [
        ("stub_default", "`x` has the default 0 in the stub, but the default 1 in"),
        ("binding_default", "`x` has the default 1 in the stub, but the default 2 in"),
    ],
)
def test_another_default_is_found(planted, name, detail):
    assert details(planted.about(name)) == [f"{detail} inspect.signature"]


@pytest.mark.parametrize(
    ("name", "call", "kind"),
    [
        ("stub_keyword", "planted.stub_keyword(1)", "keyword-only"),
        ("binding_position", "planted.binding_position(x=1)", "positional-only"),
    ],
)
def test_another_way_of_passing_shows_in_a_call_and_in_the_signature(planted, name, call, kind):
    assert call in [each["call"] for each in planted.about(name, "accepted-but-type-error")]
    assert any(f"`x` ({kind})" in detail for detail in details(planted.about(name, "signature")))


def test_a_name_that_one_side_lacks_is_found(planted):
    assert details(planted.about("stub_absent", "name")) == ["missing from the stub"]
    assert details(planted.about("binding_absent", "name")) == ["missing from the binding"]
    assert details(planted.about("binding_unknown", "name")) == ["missing from the stub"]


def test_an_example_with_another_output_is_found(planted):
    (found,) = planted.about("example_output")
    assert (found["fault"], found["call"]) == ("example", "planted.example_output(2)")
    assert found["detail"] == "expected:\n3\ngot:\n2"


def test_an_example_that_raises_is_found(planted):
    (found,) = planted.about("example_error", "example")
    assert found["detail"].endswith("NameError: name 'missing' is not defined")


def test_an_example_that_ends_the_process_is_found(planted):
    (found,) = planted.about("example_exit", "crash")
    assert found["detail"] == "in the example: the process exited with status 3"


def test_a_crash_is_shown_with_its_call_and_its_last_words(planted):
    found = planted.about("abort_on_negative", "crash")
    assert arguments(found) == {"-1"}
    assert details(found) == [
        "the process died of signal 6 (Aborted), after printing: x is negative"
    ]


def test_a_hang_is_shown_with_its_call(planted):
    found = planted.about("spin_on_negative", "hang")
    assert arguments(found) == {"-1"}
    assert details(found) == ["no answer within 4 s"]


def test_a_sound_operator_that_is_hard_to_call_is_reached_and_has_no_fault(planted):
    assert planted.about("sound") == []
    assert planted.report["unreached"] == ["planted.binding_absent", "planted.unreachable"]


def test_the_text_shows_each_call_with_what_it_needs(planted):
    assert planted.status == 1
    assert (
        "  planted.stub_dtype\n"
        "    planted.stub_dtype(x)\n"
        "        with x = np.full((2, 2), 1, np.float32)\n"
        "        [mypy, basedpyright, ty, pyrefly] revealed as "
    ) in planted.text
    assert "No call succeeded for planted.binding_absent, planted.unreachable.\n" in planted.text
    count = len(planted.report["findings"])
    assert planted.text.endswith(
        f"4 examples with mypy, basedpyright, ty and pyrefly: {count} faults\n"
    )


def test_progress_goes_to_stderr_and_what_kernels_print_goes_nowhere(planted):
    assert planted.progress.splitlines() == [
        "Importing planted",
        "Running calls",
        "Running examples",
        f"Giving {planted.report['calls']:,} calls to mypy, basedpyright, ty and pyrefly",
    ]
    assert "a kernel may print" not in planted.text


def test_the_library_is_never_imported_by_the_generator(planted):
    assert "planted" not in sys.modules
