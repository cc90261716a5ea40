"""Inputs that grow with one size. Each gives its files by name."""

import math
import random
from collections.abc import Callable

Files = dict[str, str]


def terms(size: int) -> Files:
    """Distinct bumps, whose mean has much the same shape at any size."""
    bumps = " + ".join(f"1/(1 + (x - {k}/{size})^2)" for k in range(size))
    return {"main.drift": f"state x in [-4, 4]\nprove ({bumps})/{size} <= 0.928\n"}


def atoms(size: int) -> Files:
    """A queue whose increments are spread evenly over [-2, 1]."""
    law = ", ".join(f"{6 * k + 3 - 4 * size}/{2 * size}: 1/{size}" for k in range(size))
    script = f"""state x in [0, inf)
noise z ~ discrete({law})
f(x) = max(x + z, 0)
V(x) = exp(x/2)
start x = 0
prove geometric
"""
    return {"main.drift": script}


def labelled_points(size: int) -> str:
    draw = random.Random(1)
    lines = ["a,b,label"]
    for _ in range(size):
        a, b = draw.uniform(-1, 1), draw.uniform(-1, 1)
        label = 1 if draw.random() < 1 / (1 + math.exp(b - 2 * a)) else -1
        lines.append(f"{a:.4f},{b:.4f},{label}")
    return "\n".join(lines) + "\n"


def rows_as_noise(size: int) -> Files:
    """Logistic regression by projected stochastic gradient descent."""
    script = """state u, w in [-3, 3]
noise (a, b, label) ~ rows("data.csv")
pull(u, w) = label/(1 + exp(label*(a*u + b*w)))
f(u, w) = (
    clip(0.99*u + a*pull(u, w)/2, -3, 3),
    clip(0.99*w + b*pull(u, w)/2, -3, 3))
V(u, w) = 1
start u = 0, w = 0
prove geometric
"""
    return {"main.drift": script, "data.csv": labelled_points(size)}


def rows_in_a_sum(size: int) -> Files:
    """A Langevin step for the same model, with the gradient over all rows."""
    script = f"""state u, w in [-3, 3]
noise z1 ~ normal(0, 1/10)
noise z2 ~ normal(0, 1/10)
pull(u, w, a, b, label) = label/(1 + exp(label*(a*u + b*w)))/{size}
gu(u, w) = sum(a*pull(u, w, a, b, label) for (a, b, label) in rows("data.csv"))
gw(u, w) = sum(b*pull(u, w, a, b, label) for (a, b, label) in rows("data.csv"))
f(u, w) = (
    clip(0.9*u + gu(u, w)/2 + z1, -3, 3),
    clip(0.9*w + gw(u, w)/2 + z2, -3, 3))
V(u, w) = 1
start u = 0, w = 0
prove geometric(r = 0.95)
"""
    return {"main.drift": script, "data.csv": labelled_points(size)}


def scripts(size: int) -> Files:
    queue = """state x in [0, inf)
noise z ~ normal(-1/2, 1)
f(x) = max(x + z, 0)
V(x) = (x + 4 + {}/{})^3
start x = 0
prove polynomial(b = 3)
"""
    return {f"queue_{k}.drift": queue.format(k, size) for k in range(size)}


def dimensions(size: int) -> Files:
    """A dense linear map, scaled so that its norm is near 0.7 at any size."""
    draw = random.Random(1)
    xs = [f"x{i}" for i in range(size)]
    names, sd = ", ".join(xs), 0.35 / math.sqrt(size)
    components = [
        " + ".join([*(f"({draw.gauss(0, sd):.4f})*{x}" for x in xs), f"z{i}"])
        for i in range(size)
    ]
    lines = [
        f"state {names}",
        *(f"noise z{i} ~ normal(0, 1)" for i in range(size)),
        f"f({names}) = (" + ",\n    ".join(components) + ")",
        f"V({names}) = 1",
        "norm l2",
        "start " + ", ".join(f"{x} = 0" for x in xs),
        "prove geometric\n",
    ]
    return {"main.drift": "\n".join(lines)}


def knots(size: int) -> Files:
    """A reflected walk, whose weight is a table of a parabola."""
    places = ", ".join(f"{8 * k}/{size}" for k in range(size + 1))
    values = ", ".join(f"{4 + (8 * k / size) ** 2:.6f}" for k in range(size + 1))
    script = f"""state x in [0, 8]
noise z ~ normal(-1, 1)
f(x) = clip(x + z, 0, 8)
V(x) = table(x, ({places}), ({values}))
start x = 0
prove geometric
"""
    return {"main.drift": script}


def leaves(size: int) -> Files:
    """A wave that comes close to its bound often, so that leaves grow with the size."""
    script = f"state x in [0, {size}]\nprove sin(3*x) + cos(3*x) <= 1.41422\n"
    return {"main.drift": script}


# Each with its usual size.
GROWING: dict[str, tuple[Callable[[int], Files], int]] = {
    "terms": (terms, 100),
    "atoms": (atoms, 100),
    "rows as noise": (rows_as_noise, 1000),
    "rows in a sum": (rows_in_a_sum, 1000),
    "knots": (knots, 100),
    "leaves": (leaves, 1000),
    "scripts": (scripts, 10),
    "dimensions": (dimensions, 5),
}

# Nearly tight on a whole surface, so that it needs many cells.
LONG = {
    "main.drift": """state x, y, w in [-4, 4]
prove sin(x*y + w)*cos(x*y) - cos(x*y + w)*sin(x*y) + sin(x + y*w) - sin(w) <= 1.0003
"""
}
TRIVIAL = {"main.drift": "state x in [0, 1]\nprove x <= 2\n"}
