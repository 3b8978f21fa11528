"""Prints the calls of Python packages as mypy resolves them, in the format of ../calls.py.

    pip install mypy==1.13.0
    python3 python_calls.py CORPUS > TRUTH

CORPUS is the folder that holds the packages, and their dependencies belong beside mypy. A call is left
out if its receiver has no known type, or if it could reach several methods.
Mypy's API is not stable, so another version may need changes.
"""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mypy import build, nodes, types
from mypy.find_sources import create_source_list
from mypy.options import Options
from mypy.server.subexpr import get_subexpressions

Places = dict[nodes.FuncDef, dict[str, Any]]
TypeMap = dict[nodes.Expression, types.Type]

# These attributes of a statement hold other statements.
NESTING: tuple[str, ...] = ("defs", "body", "else_body", "handlers", "finally_body", "bodies", "items", "impl", "func")


def functions(node: object) -> Iterator[nodes.FuncDef]:
    """Every function below a node. A compiled mypy does not let its visitors be subclassed."""
    if isinstance(node, nodes.FuncDef):
        yield node
    if isinstance(node, list):
        for child in node:
            yield from functions(child)
    elif isinstance(node, nodes.Statement | nodes.MypyFile):
        for attribute in NESTING:
            yield from functions(getattr(node, attribute, None))


def is_written(function: nodes.FuncDef) -> bool:
    """Mypy makes up some methods, as for a dataclass, and those have no end."""
    return function.end_line is not None


def function_of(node: nodes.Node | None) -> nodes.FuncDef | None:
    """The function behind decorators and overloads. Calling a property calls its value instead."""
    if isinstance(node, nodes.OverloadedFuncDef):
        return function_of(node.impl or node.items[0])
    if isinstance(node, nodes.Decorator):
        return None if node.var.is_property else node.func
    return node if isinstance(node, nodes.FuncDef) else None


def method_in(classes: list[nodes.TypeInfo], name: str) -> nodes.FuncDef | None:
    for owner in classes:
        if name in owner.names:
            return function_of(owner.names[name].node)
    return None


def methods_of(receiver: types.Type | None, name: str) -> set[nodes.FuncDef | None]:
    """What `name` may be on a value of this type. None stands for anything that is not a known method."""
    match types.get_proper_type(receiver):
        case types.Instance() as instance:
            return {method_in(instance.type.mro, name)}
        case types.UnionType() as union:
            return {method for item in union.items for method in methods_of(item, name)}
        case types.NoneType():
            return set()
        case types.FunctionLike() as constructor if constructor.is_type_obj():
            return {method_in(constructor.type_object().mro, name)}
        case types.TypeType() as class_object:
            return methods_of(class_object.item, name)
        case types.TypeVarType() as variable:
            return methods_of(variable.upper_bound, name)
        case types.TupleType() as fixed:
            return methods_of(fixed.partial_fallback, name)
        case types.LiteralType() | types.TypedDictType() as special:
            return methods_of(special.fallback, name)
    return {None}


def target_of(callee: nodes.Expression, type_map: TypeMap) -> nodes.FuncDef | None:
    if isinstance(callee, nodes.SuperExpr) and callee.info:
        return method_in(callee.info.mro[1:], callee.name)
    if isinstance(callee, nodes.RefExpr) and callee.node:
        return function_of(callee.node)
    if isinstance(callee, nodes.MemberExpr):
        methods = methods_of(type_map.get(callee.expr), callee.name)
        return methods.pop() if len(methods) == 1 else None
    return None


def definition_row(function: nodes.FuncDef, places: Places) -> dict[str, Any]:
    row: dict[str, Any] = {"def": places[function], "name": function.name}
    if function.info:
        inherited = [method_in([base], function.name) for base in function.info.mro[1:]]
        row.update(parent=function.info.name, overrides=[places.get(method, method.fullname) for method in inherited if method])
    return row


def call_rows(file: str, tree: nodes.MypyFile, type_map: TypeMap, places: Places) -> Iterator[dict[str, Any]]:
    lines = Path(file).read_bytes().split(b"\n")
    for callee in dict.fromkeys(node.callee for node in get_subexpressions(tree) if isinstance(node, nodes.CallExpr)):
        if not isinstance(callee, nodes.NameExpr | nodes.MemberExpr | nodes.SuperExpr) or not callee.end_line or not callee.end_column:
            continue
        function, name = target_of(callee, type_map), callee.name.encode()
        # Mypy makes up some calls, as for an f-string, and those are not in the text.
        if function and lines[callee.end_line - 1][: callee.end_column].endswith(name):
            target: dict[str, Any] = {"target": places[function]} if function in places else {"target": "external", "symbol": function.fullname}
            yield {"file": file, "line": callee.end_line, "col": callee.end_column - len(name) + 1, "name": callee.name, **target}


def main() -> None:
    os.chdir(sys.argv[1])
    options = Options()
    options.preserve_asts = options.export_types = options.check_untyped_defs = True
    options.incremental, options.cache_dir = False, os.devnull
    sources = create_source_list(["."], options)
    result = build.build(sources, options)
    trees = {os.path.relpath(source.path): result.files[source.module] for source in sources if source.path}
    places = {function: {"file": file, "line": function.line} for file, tree in trees.items() for function in functions(tree) if is_written(function)}
    for function in places:
        print(json.dumps(definition_row(function, places)))
    for file, tree in trees.items():
        for row in call_rows(file, tree, result.types, places):
            print(json.dumps(row))


if __name__ == "__main__":
    main()
