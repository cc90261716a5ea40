"""Expression trees, and their text in the script language."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

INFIX = {"+": 1, "-": 1, "*": 2, "/": 2, "^": 4}


@dataclass(frozen=True, eq=False)
class Expr:
    """`op` is an operator, a built-in function, or one of these:

    number, name  `text` is the decimal or the name
    if            the second argument where the first is negative, else the third
    alias         prints as `text`, and has the value of its argument
    slope         the local Lipschitz constant of the map with these components
    """

    op: str
    args: tuple[Expr, ...] = ()
    text: str = ""

    def __add__(self, other: Term) -> Expr:
        if isinstance(other, Expr):
            return call("+", self, other)
        return call("+" if other > 0 else "-", self, abs(other)) if other else self

    def __radd__(self, other: float) -> Expr:
        return call("+", other, self) if other else self

    def __sub__(self, other: Term) -> Expr:
        return call("-", self, other) if isinstance(other, Expr) else self + -other

    def __rsub__(self, other: float) -> Expr:
        return call("-", other, self)

    def __mul__(self, other: Term) -> Expr:
        return call("*", self, other)

    def __rmul__(self, other: float) -> Expr:
        return self if other == 1 else call("*", other, self)

    def __truediv__(self, other: Term) -> Expr:
        return call("/", self, other)

    def __rtruediv__(self, other: float) -> Expr:
        return call("/", other, self)

    def __pow__(self, exponent: Term) -> Expr:
        return self if exponent == 1 else call("^", self, exponent)

    def __neg__(self) -> Expr:
        return call("neg", self)

    def __str__(self) -> str:
        return _show(self, 0)

    def nodes(self) -> Iterator[Expr]:
        yield self
        for arg in self.args:
            yield from arg.nodes()


Term = Expr | float


def decimal(value: float) -> str:
    return f"{value:.12g}"


def lift(term: Term) -> Expr:
    return term if isinstance(term, Expr) else Expr("number", text=decimal(term))


def name(text: str) -> Expr:
    return Expr("name", text=text)


def call(op: str, *args: Term) -> Expr:
    return Expr(op, tuple(map(lift, args)))


def alias(text: str, value: Expr) -> Expr:
    return Expr("alias", (value,), text)


@dataclass(frozen=True)
class Test:
    """Holds where `gap` is negative. Where that is 0, the answer must not matter."""

    text: str
    gap: Expr

    def __and__(self, other: Test) -> Test:
        return Test(f"{self.text} and {other.text}", call("max", self.gap, other.gap))

    def __or__(self, other: Test) -> Test:
        return Test(f"({self.text} or {other.text})", call("min", self.gap, other.gap))

    def __invert__(self) -> Test:
        return Test(f"not ({self.text})", -self.gap)


def compare(left: Expr, sign: str, right: Term) -> Test:
    gap = left - right if sign.startswith("<") else right - left
    return Test(f"{left} {sign} {lift(right)}", gap)


def between(low: float, middle: Expr, high: float) -> Test:
    both = compare(middle, ">", low) & compare(middle, "<=", high)
    return Test(f"{low} < {middle} <= {high}", both.gap)


def branch(test: Test, then: Term, otherwise: Term) -> Expr:
    arms = lift(then), lift(otherwise)
    text = f"(if {test.text} then {arms[0]} else {arms[1]})"
    return alias(text, call("if", test.gap, *arms))


def polyline(u: Expr, knots: Sequence[float], values: Sequence[Term]) -> Expr:
    """Linear between the knots, and level beyond them."""
    total = lift(values[0])
    for (a, p), (b, q) in itertools.pairwise(zip(knots, values, strict=True)):
        total += (lift(q) - p) * (call("clip", u, a, b) - a) / (b - a)
    return total


def table(u: Expr, knots: Sequence[float], values: Sequence[float]) -> Expr:
    text = f"table({u}, {tuple(knots)}, {tuple(values)})"
    return alias(text, polyline(u, knots, values))


def grid(u: Expr, v: Expr, knots: Sequence[float], rows: list[list[float]]) -> Expr:
    """A table of two arguments, which share their knots."""
    values = tuple(itertools.chain(*rows))
    text = f"table({u}, {v}, {tuple(knots)}, {tuple(knots)}, {values})"
    return alias(text, polyline(u, knots, [polyline(v, knots, row) for row in rows]))


def _show(e: Expr, context: int) -> str:
    if e.text:
        text, level = e.text, 1 if e.text.startswith("-") else 5
    elif e.op == "neg":
        text, level = "-" + _show(e.args[0], 3), 1
    elif e.op in INFIX:
        level = INFIX[e.op]
        left = _show(e.args[0], level + (e.op == "^"))
        sign = f" {e.op} " if level == 1 else e.op
        text = left + sign + _show(e.args[1], level + 1)
    else:
        text, level = f"{e.op}({', '.join(map(str, e.args))})", 5
    return f"({text})" if level < context else text
