"""The claims, defined once for all three provers.

Each function is smooth in its states and has its maximum, `peak`, inside its box. A
claim bounds it by peak + 10^-digits, and the false twin by peak - 10^-digits, so the
two verdicts together confirm the peak.

Every integrand is at most 100 (1 + z^2) in size on its box: `integrals.TAIL` needs it.
"""

from dataclasses import dataclass
from decimal import Decimal

STATES = ("x", "y", "w")
LAWS = {
    "normal": "normal(0, 1)",
    "uniform": "uniform(0, 1)",
    "exponential": "exponential(1)",
}


@dataclass(frozen=True)
class Problem:
    """A function of the states, in the script language. `law` is that of z."""

    name: str
    text: str
    box: tuple[tuple[int, int], ...]
    peak: str
    digits: tuple[int, ...]
    law: str | None = None

    @property
    def kind(self) -> str:
        if self.law is None:
            return "plain"
        kinked = any(name in self.text for name in ("abs", "max", "clip"))
        return "kinked E" if kinked else "smooth E"


@dataclass(frozen=True)
class Claim:
    """That the function is at most `bound` throughout its box."""

    problem: Problem
    digits: int
    true: bool = True

    @property
    def bound(self) -> Decimal:
        margin = Decimal(10) ** -self.digits
        return Decimal(self.problem.peak) + (margin if self.true else -margin)

    @property
    def name(self) -> str:
        stem = f"{self.problem.name.replace(' ', '_')}_{self.digits}"
        return stem if self.true else f"{stem}_false"

    @property
    def script(self) -> str:
        problem = self.problem
        lines = [f"state {s} in [{a}, {b}]" for s, (a, b) in zip(STATES, problem.box)]
        if problem.law:
            lines.append(f"noise z ~ {LAWS[problem.law]}")
        return "\n".join([*lines, f"prove {problem.text} <= {self.bound}\n"])


PROBLEMS = (
    Problem(
        name="rational",
        text="x^2/(1 + x^4) + x/10",
        box=((-4, 4),),
        peak="0.602647105472",  # at 1.05468
        digits=(3,),
    ),
    Problem(
        name="damped wave",
        text="exp(-x/4)*sin(3*x) + cos(7*x)/5",
        box=((0, 8),),
        peak="0.762326584359",  # at 0.68958
        digits=(6,),
    ),
    Problem(
        name="five sines",
        text="sin(2*x + 1) + 2*sin(3*x + 2) + 3*sin(4*x + 3) + 4*sin(5*x + 4) + "
        "5*sin(6*x + 5)",
        box=((-3, 3),),
        peak="12.031249442167",  # at -0.49139
        digits=(9,),
    ),
    Problem(
        name="cancellation",
        text="softplus(2*x) - sqrt(1 + 4*x^2) + x*exp(-x)/2 + atan(x)/10 - x/20",
        box=((0, 4),),
        peak="0.105169869124",  # at 0.87540
        digits=(9,),
    ),
    Problem(
        name="camel",
        text="x/10 - (4 - 21*x^2/10 + x^4/3)*x^2 - x*y - (4*y^2 - 4)*y^2",
        box=((-2, 2), (-2, 2)),
        peak="1.041260649108",  # at 0.10282, -0.71345
        digits=(6,),
    ),
    Problem(
        name="peaks",
        text="3*(1 - x)^2*exp(-x^2 - (y + 1)^2) - 10*(x/5 - x^3 - y^5)*exp(-x^2 - y^2)"
        " - exp(-(x + 1)^2 - y^2)/3",
        box=((-3, 3), (-3, 3)),
        peak="8.106213589442",  # at -0.00932, 1.58137
        digits=(3, 9),
    ),
    Problem(
        name="curved ridge",
        text="sin(x + y)/2 - 10*(y - x^2)^2 - (1 - x)^2",
        box=((-2, 2), (-2, 2)),
        peak="0.485290011994",  # at 0.90176, 0.80967
        digits=(6,),
    ),
    Problem(
        name="network",
        text="tanh(x + 2*y - 1)*sigmoid(x - y) + sin(x*y)/3 + atan(2*x - y)/2 - log(1 "
        "+ x^2 + y^2)/2 + cos(x - 2*y)*exp(-x^2/4)/4",
        box=((-3, 3), (-3, 3)),
        peak="1.012880144254",  # at 1.51543, 0.66570
        digits=(9,),
    ),
    Problem(
        name="coupled waves",
        text="sin(x + y*w) + cos(y - x*w)/2 + sin(w + 1)/3 - (x^2 + y^2 + w^2)/4",
        box=((-2, 2), (-2, 2), (-2, 2)),
        peak="1.419937880221",  # at 0.91047, 0.41339, 0.45404
        digits=(3, 9),
    ),
    Problem(
        name="likelihood",
        text="-softplus(1 - x - 2*y + w) - softplus(x - y - w) - softplus(y - 2*x - "
        "w/2) - softplus(x + y + 2*w - 1) - (x^2 + y^2 + w^2)/10",
        box=((-3, 3), (-3, 3), (-3, 3)),
        peak="-2.201312867267",  # at 0.60056, 0.72842, -0.45908
        digits=(6,),
    ),
    Problem(
        name="three wells",
        text="exp(-(x - 1)^2 - 2*y^2 - (w - x/2)^2) + 6*exp(-2*(x + y)^2 - (y - 1)^2 -"
        " w^2)/5 + exp(-x^2 - (y + 1)^2 - 3*(w + 1)^2)",
        box=((-2, 2), (-2, 2), (-2, 2)),
        peak="1.202355108631",  # at -0.98965, 0.99175, -0.00175
        digits=(6,),
    ),
    Problem(
        name="autoregression",
        text="E[sqrt(1 + (x/2 + sin(x) + z)^2)] - 9*sqrt(1 + x^2)/10 + x/20",
        box=((-4, 4),),
        law="normal",
        peak="0.605249777816",  # at 1.14451
        digits=(4,),
    ),
    Problem(
        name="logistic",
        text="E[sigmoid(2*x + z)] - x^2/8",
        box=((-4, 4),),
        law="normal",
        peak="0.719873724998",  # at 0.96364
        digits=(3, 9),
    ),
    Problem(
        name="random gain",
        text="E[sin(x*z + x)*exp(-x*z/2)]",
        box=((0, 4),),
        law="uniform",
        peak="0.754199486566",  # at 0.92934
        digits=(6,),
    ),
    Problem(
        name="neuron",
        text="E[tanh(x + y*z + 1/2)] + y/4 - (x^2 + y^2)/3",
        box=((-2, 2), (-2, 2)),
        law="normal",
        peak="0.706041796542",  # at 0.57717, 0.20020
        digits=(6,),
    ),
    Problem(
        name="random phase",
        text="E[sin(x + y*z + w*z^2 + 1/2)] - (x^2 + y^2 + w^2)/2",
        box=((-1, 1), (-1, 1), (-1, 1)),
        law="uniform",
        peak="0.754405137163",  # at 0.45397, 0.20257, 0.12615
        digits=(3,),
    ),
    Problem(
        name="queue",
        text="E[(max(x + z - 1/2, 0) + 1)^2] - (x + 1)^2 + 3*x/2 - x^2/4",
        box=((0, 5),),
        law="normal",
        peak="0.737061421556",  # at 0.57100
        digits=(3, 9),
    ),
    Problem(
        name="reflection",
        text="E[exp(-abs(x + z))*(2 + x)]",
        box=((-3, 3),),
        law="normal",
        peak="1.244292700576",  # at 0.72035
        digits=(6,),
    ),
    Problem(
        name="service",
        text="E[log(1 + max(x - z, 0))] - x/4",
        box=((1, 6),),
        law="exponential",
        peak="0.352000297087",  # at 4.14095
        digits=(6,),
    ),
    Problem(
        name="projection",
        text="E[sin(2*clip(x/2 + z, -1, 1) + 1)]",
        box=((-3, 3),),
        law="normal",
        peak="0.337679123430",  # at 1.63813
        digits=(9,),
    ),
    Problem(
        name="threshold",
        text="E[max(x + z, y)*exp(-(z - y)^2/4)] - (x^2 + y^2)/2",
        box=((-2, 2), (-2, 2)),
        law="normal",
        peak="0.475451376717",  # at 0.48590, 0.38643
        digits=(4,),
    ),
    # The prover has not been tuned to those below.
    Problem(
        name="ripples",
        text="cos(3*x)*cos(2*y + 1) + atan(x - y)/2 - log(2 + x^2 + 2*y^2)",
        box=((-3, 3), (-3, 3)),
        peak="0.339459848834",  # at 0.04231, -0.42268
        digits=(7,),
    ),
    Problem(
        name="mixture",
        text="log(exp(-(x - 1)^2 - y^2/2) + 2*exp(-(x + y)^2 - (y - 1)^2)/3 +"
        " 1/10) + sin(x*y)/5",
        box=((-3, 3), (-3, 3)),
        peak="0.198037148069",  # at 0.90397, 0.16552
        digits=(9,),
    ),
    Problem(
        name="three layers",
        text="tanh(x + y/2 - w + 1) + tanh(y - x*w/2)/2 + sigmoid(x + 2*w) -"
        " sqrt(1 + x^2 + y^2 + w^2)",
        box=((-3, 3), (-3, 3), (-3, 3)),
        peak="0.600920002710",  # at 0.43328, 0.58395, 0.20561
        digits=(5,),
    ),
    Problem(
        name="rational well",
        text="(1 + x*y + w)/(1 + x^2 + y^4 + w^2) + cos(x + y + w)/4",
        box=((-2, 2), (-2, 2), (-2, 2)),
        peak="1.464557273670",  # at -0.11996, -0.29129, 0.41163
        digits=(8,),
    ),
    Problem(
        name="robust loss",
        text="E[-log(1 + (x - z)^2)] + x/3",
        box=((-3, 3),),
        law="normal",
        peak="-0.450927125671",  # at 0.50711
        digits=(7,),
    ),
    Problem(
        name="wealth",
        text="E[sqrt(1 + x*z + y)] - x^2/5 - y^2/3",
        box=((0, 3), (0, 3)),
        law="exponential",
        peak="1.287022921566",  # at 0.74917, 0.51431
        digits=(5,),
    ),
    Problem(
        name="shrinkage",
        text="E[tanh(max(x + z - 1, 0))] - x^2/10",
        box=((-3, 4),),
        law="normal",
        peak="0.225139118186",  # at 1.74332
        digits=(8,),
    ),
    Problem(
        name="deadband",
        text="E[cos(abs(x + z) + y)] - (x^2 + y^2)/4 + x/5",
        box=((-2, 2), (-2, 2)),
        law="normal",
        peak="0.768796927003",  # at 0.21396, -0.48280
        digits=(4,),
    ),
)

CLAIMS = tuple(Claim(problem, n) for problem in PROBLEMS for n in problem.digits)
