"""Checks that the keys of one entry agree with its schema, and with each other."""

from .. import typetable
from ..diagnostics import Problem, Report
from ..model.library import Operator
from ..model.schema import TENSOR, Schema
from .contradictions import contradictions
from .nodes import Pairs, Text
from .rules import needs_rule


def check_entry(operator: Operator, node: Pairs, func: Text, report: Report) -> None:
    schema = operator.schema
    with report.collecting():
        _check_arguments(schema, func)
    with report.collecting():
        _check_results(operator, node, func)
    with report.collecting():
        _check_language(operator, node, func)
    with report.collecting():
        _check_sparse(operator, func)
    for reason in contradictions(operator):
        place = (node.get("result") or func).location
        report.error(
            Problem(f"the rule contradicts `shapes`: {reason}", "correct one of them", place)
        )
    if operator.module and operator.variants and "function" not in operator.variants:
        hint = (
            "add the variant `function`, or remove `python_module`: a member is where its class is"
        )
        report.error(Problem("only a function can be in a submodule", hint, func.location))
    if "CUDA" in operator.kernels and not operator.cuda_kernel and not report.failed:
        reason = "one takes only tensors and plain values, and returns no tensor itself"
        report.warn(f"`{schema.full_name}` cannot have a CUDA kernel: {reason}", func.location)
    if operator.has_in_place_form and not _result_may_fit_first_argument(operator):
        reason = f"`{schema.arguments[0].name}` cannot have the dtype of the result"
        message = f"the in-place form of `{schema.full_name}` can never succeed: {reason}"
        report.warn(message, func.location)


def _result_may_fit_first_argument(operator: Operator) -> bool:
    """False only if `dtypes` and the rule leave the two no dtype in common."""
    arguments, rule = operator.schema.arguments, operator.rules_by_result.get(0)
    target = operator.group_of(arguments[0].name) if arguments else None
    if target is None or rule is None or operator.may_cast(rule):
        return True
    allowed = set(operator.groups[target].dtypes)
    if rule.dtype.kind == "fixed":
        return rule.dtype.names[0] in allowed
    source = operator.group_of_result(rule.dtype)
    return source is None or not allowed.isdisjoint(operator.groups[source].dtypes)


def _check_arguments(schema: Schema, func: Text) -> None:
    after_default = False
    for argument in schema.arguments:
        if after_default and not argument.default and not argument.keyword_only:
            message = f"`{argument.name}` has no default, but follows a parameter that has one"
            raise Problem(message, "give it one, or put `*` before it", func.at(argument.offset))
        if argument.mutable and argument.type.base != "Tensor" and not argument.type.holds_objects:
            message = f"`{argument.name}` is marked as written, but is no Tensor and no object"
            raise Problem(message, "remove the `!`", func.at(argument.offset))
        after_default = after_default or argument.default is not None


def _check_results(operator: Operator, node: Pairs, func: Text) -> None:
    schema = operator.schema
    for result in schema.returns:
        if result.alias and result.alias.mutable and not schema.accumulator(result):
            argument = schema.returned_argument(result)
            if argument is None or argument.type != result.type:
                hint = "give a parameter the same type and alias mark, as in `Tensor(a!)`"
                raise Problem("this result is no parameter", hint, func.at(result.offset))
    if node.get("result") and not operator.rules:
        return  # The rule's own fault is reported.
    writes_objects = any(e.type.holds_objects for e in schema.effects)
    if writes_objects and operator.differentiable:
        hint = "remove `derivatives`, or the object from what the operator returns and writes"
        raise Problem("no gradient can pass through an object", hint, func.location)
    makes_its_own = "constructor" in operator.variants or operator.is_in_python
    if any(needs_rule(schema)) and not operator.rules and not makes_its_own:
        hint = "add a rule such as `result: like(x)`, or mark a view as `Tensor(a)`"
        raise Problem("a new Tensor is returned, but there is no `result`", hint, func.location)
    if len(set(operator.accumulators.values())) < len(operator.accumulators):
        hint = "give each its own parameter, with its own alias mark"
        raise Problem("two results accumulate into one parameter", hint, func.location)
    first = [a for a in schema.arguments[:1] if typetable.is_one_array(a.type)]
    first = [a for a in first if not a.keyword_only]
    targets = [a for a in first if a.name == "self" or "method" not in operator.variants]
    # The in-place form of a view makes the object that view.
    viewed = [schema.viewed_argument(r) for r in schema.returns if r.type == TENSOR]
    rebinds = "method" in operator.variants and viewed == targets and not operator.groups
    needs_rules = "out" in operator.variants or (operator.has_in_place_form and not rebinds)
    if needs_rules and not operator.allocates_every_result:
        hint = "they need a `result` rule for every result, with no `if` and no dynamic size"
        raise Problem("`out` and `inplace` do not apply to this operator", hint, func.location)
    if operator.has_in_place_form and not (targets and len(schema.returns) == 1):
        hint = "it needs one result, and a Tensor as the first parameter (`self`, for a method)"
        raise Problem("`inplace` does not apply to this operator", hint, func.location)


def _check_sparse(operator: Operator, func: Text) -> None:
    schema = operator.schema
    if operator.sparse_kernel and (
        len(schema.returns) != 1 or any(a.mutable for a in schema.arguments)
    ):
        hint = "it gives one result, and writes to no argument"
        raise Problem("this operator cannot have a `Sparse` kernel", hint, func.location)
    if operator.sparse_kernel == operator.kernel and (
        operator.rules or operator.groups or operator.shapes.patterns
    ):
        hint = "give it another name: it gets untyped tensors, and returns its result"
        raise Problem("the `Sparse` kernel cannot be the dense one", hint, func.location)


def _check_language(operator: Operator, node: Pairs, func: Text) -> None:
    """Refuse what a kernel in C++, or one in Python, cannot be given."""
    schema = operator.schema
    if not operator.is_in_python:
        for part in schema.parts:
            if part.type.row.is_python_only:
                hint = "write the kernel in Python: `dispatch: {Python: module.function}`"
                raise Problem(f"C++ has no `{part.type.base}`", hint, func.at(part.offset))
        return
    has_key = any(node.get(key) for key in ("dtypes", "shapes", "result", "derivatives"))
    if has_key or operator.has_in_place_form or "constructor" in operator.variants:
        hint = "remove `dtypes`, `shapes`, `result`, `derivatives` and variants that write"
        raise Problem("a kernel in Python makes its own results", hint, func.location)
    passed = [name for name, row in typetable.ROWS.items() if row.is_passed_to_python]
    for argument in schema.arguments:
        if argument.type.base not in (*passed, "None") and not argument.type.declared:
            hint = "use one of: " + ", ".join(passed)
            message = f"a kernel in Python cannot take `{argument.type}`"
            raise Problem(message, hint, func.at(argument.offset))
