"""A library that is imported twice, or called while Python shuts down."""

import sys

import pytest

from support import LIBRARIES, run


def output_of(program):
    done = run(sys.executable, "-X", "dev", "-c", f"if True:{program}", cwd=LIBRARIES)
    assert not done.stderr
    return done.stdout


def test_the_runtime_is_the_same_after_sys_modules_has_lost_it():
    program = """
        import pickle, sys
        from unittest import mock
        earlier = []
        for _ in range(3):
            with mock.patch.dict(sys.modules):
                import opsmith
                earlier.append(opsmith)
                for m in earlier:
                    t = m.ones(1, requires_grad=True)
                    assert t.dtype == opsmith.float32 and isinstance(t.shape, opsmith.Size)
                    assert isinstance((t * 2).grad_fn, opsmith.autograd.Node)
                    assert m.zeros(1, dtype=opsmith.int8).device == opsmith.device("cpu")
                    assert pickle.loads(pickle.dumps(t.detach())).dtype == m.float32
                    assert m.default_generator is opsmith.default_generator
        assert "opsmith" not in sys.modules
        print(pickle.loads(pickle.dumps(t.detach())))
    """
    assert output_of(program) == "tensor([1.])\n"


@pytest.mark.usefixtures("fastnorm", "owner")
def test_so_is_a_library():
    program = """
        import sys, numpy as np
        from unittest import mock
        with mock.patch.dict(sys.modules):
            import fastnorm, owner
        import fastnorm, owner
        assert type(fastnorm.size(np.zeros(2))) is fastnorm.Size
        print(owner.echo_dtype(owner.int8) is owner.int8)
    """
    assert output_of(program) == "True\n"


@pytest.mark.usefixtures("fastnorm")
@pytest.mark.parametrize("holder", ["last = Last()", "last = Last(); last.cycle = last"])
@pytest.mark.parametrize(
    ("package", "array"),
    [
        ("numpy", "ones(2)"),
        ("numpy.ma", "ones(2).data"),
        ("torch", "ones(2)"),
        ("opsmith", "ones(2)"),
    ],
)
def test_the_first_call_may_come_from_a_finalizer_at_exit(package, array, holder):
    program = f"""
        import os, fastnorm, numpy, {package}
        class Last:
            def __init__(self):
                self.x, self.factor = {package}.{array}, numpy.float32(3)
            def __del__(self, write=os.write, fastnorm=fastnorm):
                y = fastnorm.scale_(fastnorm.rms_norm(self.x, eps=0), self.factor)
                write(1, repr(y.tolist()).encode())
        {holder}
    """
    assert output_of(program) == "[3.0, 3.0]"


def test_the_runtime_serves_a_finalizer_at_exit():
    program = """
        import os, opsmith
        class Last:
            def __del__(self, write=os.write, m=opsmith):
                write(1, repr(list(m.zeros(range(1, 3)))).encode())
        last = Last()
    """
    assert output_of(program) == "[tensor([0., 0.])]"


@pytest.mark.usefixtures("fastnorm")
def test_a_second_name_or_interpreter_for_one_file_is_refused():
    program = """
        import sys, _testcapi, fastnorm
        sys.path.insert(0, "..")
        try:
            __import__("test-libraries.fastnorm")
        except ImportError as error:
            print(error, flush=True)
        _testcapi.run_in_subinterp('''if True:
            import sys
            sys.path.insert(0, ".")
            try:
                import fastnorm
            except ImportError as error:
                print(error, flush=True)
        ''')
    """
    start = "fastnorm is imported already, and cannot also be"
    assert output_of(program) == f"{start} under another name\n{start} in another interpreter\n"
