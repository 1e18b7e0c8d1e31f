"""A plugin for pytest that has Bottleneck's own tests run on `nanstats`, and only those that do."""

import inspect
import re

import bottleneck
import nanstats
import numpy as np
from bottleneck.tests import util

for _name in nanstats.__all__:
    setattr(bottleneck, _name, getattr(nanstats, _name))

_every_array = util.array_generator


def _comparable_arrays(name, dtypes):
    """For the others, the reference keeps a foreign byte order, or ranks NaNs in no set order."""
    for array in _every_array(name, dtypes):
        is_swapped = name.startswith("move_") and not array.dtype.isnative
        if not (is_swapped or (name == "rankdata" and np.isnan(array).sum() > 1)):
            yield array


util.array_generator = _comparable_arrays

_NAMES = re.compile(rf"\bbn\.({'|'.join(nanstats.__all__)})\b")


def pytest_collection_modifyitems(items):
    ours = [getattr(nanstats, name) for name in nanstats.__all__]

    def uses_ours(item):
        parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
        if functions := [each for each in parameters if callable(each) and type(each) is not type]:
            return functions[0] in ours
        return _NAMES.search(inspect.getsource(item.function))

    items[:] = filter(uses_ours, items)
