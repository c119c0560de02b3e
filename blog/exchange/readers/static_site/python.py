"""Settings that are Python. It is parsed, and never run."""

import ast
from typing import Any

from blog.exchange.readers.static_site.tree import Tree, Unreadable, Values

# A setting that is made of others can double in size with each line.
MAX_COPIED = 1_000_000


def read(tree: Tree, name: str, values: Values, needed: set[str]) -> None:
    """Add the file's constants to `values`. Refuse it if other code sets one of those `needed`."""
    copied = 0
    try:
        for statement in ast.parse(tree.text(name)).body:
            for used in (node.id for node in ast.walk(statement) if isinstance(node, ast.Name)):
                if (copied := copied + len(repr(values.get(used)))) > MAX_COPIED:
                    raise Unreadable(name)
            if not _assign(statement, values) and _changed_by(statement) & needed:
                raise Unreadable(name)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise Unreadable(name) from None


def _assign(statement: ast.stmt, values: Values) -> bool:
    """Apply `A = ...`, `A += ...` or `A.append(...)`. False for any other statement."""
    try:
        match statement:
            case ast.Assign(targets, value) if all(isinstance(each, ast.Name) for each in targets):
                values |= dict.fromkeys(map(ast.unparse, targets), _constant(value, values))
            case ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                values[name] = _constant(value, values)
            case ast.AugAssign(ast.Name(name) as old, ast.Add(), value) | ast.Expr(
                ast.Call(ast.Attribute(ast.Name(name) as old, "extend"), [value])
            ):
                values[name] = _constant(ast.BinOp(old, ast.Add(), value), values)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append"), [value])):
                values[name] = [*values[name], _constant(value, values)]
            case _:
                return False
    except (ValueError, TypeError, KeyError, RecursionError):
        return False
    return True


def _constant(node: ast.expr, values: Values) -> Any:
    match node:
        case ast.Name(name):
            return values[name]
        case ast.BinOp(left, ast.Add(), right):
            return _constant(left, values) + _constant(right, values)
        case ast.List(items) | ast.Tuple(items):
            return [_constant(item, values) for item in items]
        case ast.Call(ast.Name("dict"), [], keywords):
            return {str(each.arg): _constant(each.value, values) for each in keywords}
    return ast.literal_eval(node)


def _changed_by(statement: ast.stmt) -> set[str]:
    """The names that a statement assigns, or whose items or methods it uses."""
    return {
        name.id
        for node in ast.walk(statement)
        for name in [node.value if isinstance(node, ast.Attribute | ast.Subscript) else node]
        if isinstance(name, ast.Name) and (name is not node or isinstance(name.ctx, ast.Store))
    }
