"""A plugin for pytest that has Bottleneck's own tests run on `nanstats`, and only those that do."""

import inspect
import re

import bottleneck
import nanstats

for _name in nanstats.__all__:
    setattr(bottleneck, _name, getattr(nanstats, _name))

_NAMES = re.compile(rf"\bbn\.({'|'.join(nanstats.__all__)})\b")


def pytest_collection_modifyitems(items):
    ours = [getattr(nanstats, name) for name in nanstats.__all__]

    def uses_ours(item):
        parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
        if functions := [each for each in parameters if callable(each) and type(each) is not type]:
            return functions[0] in ours
        return _NAMES.search(inspect.getsource(item.function))

    items[:] = filter(uses_ours, items)
