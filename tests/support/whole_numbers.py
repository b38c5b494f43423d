"""Programs that must print the same in a cell as on a laptop, and a way to run them in either."""

import io
import random
import re
import warnings
from contextlib import redirect_stdout

import numpy as np

from boundarylab.cell.runner import Runner

START = """import math, sys, numpy as np
a, flags = np.array([52000, 70001, 9]), np.array([True, False, True])
grid, small = np.array([[52000, 3], [70001, 60000]]), np.array([200, 250, 7], np.uint8)
"""
ATTACHED = """import numpy as np
from numpy import arange
def square(m): return m ** 2
def made(): return arange(50000, 50002) ** 2, np.ones(2).astype(int) << 40, (np.ones(2) > 0) * 2**40
"""
# One a line. Each is printed with its type, so that a narrow integer shows even if it is small.
WRITTEN = """
a = np.array([52000], np.int64) - np.array([1]); np.poly1d([1, 0, 0])(a)
img = np.full((3000, 3000, 3), 200, np.uint8); img.sum() / img.size, np.sum(img), img.mean()
m = np.array([52000]); np.square(m, out=m), m
import attached; attached.square(np.array([52000])), attached.made()
np.array([3e9]).astype("int"), np.array([3e9]).astype(dtype=int), np.float64(3e9).astype(int)
np.einsum("ii->i", grid)[:] = 0; grid, np.subtract(255, small), 255 - small
np.array(5), np.array([3_000_000_000]), np.array([2**63]), np.array([2**70]), np.array([], int)
np.asarray(a, dtype=int) is a, np.asarray(a) is a, np.shares_memory(np.ravel(grid), grid)
np.arange(200000).sum(), sum(np.arange(200000)), math.prod(np.arange(1, 16)), np.prod(range(1, 16))
np.zeros(2, int), np.ones(2, "int"), np.full(2, 7), np.full(2, 3e9, int), np.eye(2, dtype=int)
np.full_like(flags, 3e9, int), np.identity(2, int), np.linspace(0, 9e9, 3, dtype=int)
np.fromiter([3e9], int), np.fromfunction(lambda i, j: i << 40, (2, 1), dtype=int), np.indices([2])
np.r_[1:3, 5], np.c_[[1], [2]], np.mgrid[:2, :1], np.ogrid[:2, :1], np.meshgrid([1], [2])
np.int_(3e9), np.intp(3), np.uint(3), np.long(3), np.dtype(int), np.dtype("uint"), np.iinfo(int).max
a.dtype == int, a.dtype != int, a.dtype == "int", a.dtype in (float, int), a.dtype == np.int32
np.issubdtype(a.dtype, int), isinstance(a[0], np.int_), isinstance(a.dtype, np.dtype)
b = a.astype(np.int32); b * b, b.sum(), b.argmax(), b + [1, 1, 1], b.dtype == int, b[0]
a.astype("int32") ** 2, np.array(a, "i4") ** 2, np.zeros(1, "uint32") - 1, a.astype(">i4").tobytes()
np.where(flags, "long", "int"), np.full(1, "int"), np.array(["int"]), np.array([1], object)
np.array([(3e9, 1)], [("n", int), ("m", "i4")])["n"]
np.array([300], np.uint8)
small.sum(), small.prod(), small.cumsum(), flags.sum(), flags.cumsum(), small.sum(dtype=np.uint8)
small.sum(0, None), np.sum(small, 0, np.uint8), np.prod(a=small.repeat(2)), getattr(small, "cumprod")()
b = np.full(3, 30000, np.int16); np.multiply.reduce(b), np.multiply.accumulate(b), np.ndarray.prod(b)
np.add.reduceat(a * a, np.array([0, 2])), np.multiply.reduceat([52000, 52000], [0])
np.add.at(a, np.array([0, 0]), 2**40); a, np.multiply.outer([52000], [52000])
2 * flags - 1, flags * 3_000_000_000, 1 - flags, flags << 40, small * [10**8, 1, 1], flags @ [1, 2, 3]
hits = sum(v > 0 for v in np.ones(300)); hits, hits**4, np.True_ * 2**40, [0] * hits == [0] * 300
np.power(10, 10), np.dot(52000, 52000), np.where(flags, 3_000_000_000, 0), np.left_shift(1, 40)
np.outer(a=[52000], b=[52000]), np.ptp(grid, (0, 1)), np.trapezoid([2 * 10**9] * 2)
np.clip(small, 0, 9), np.where(flags, small, 0), np.float32(2) * 3, np.add(np.float32(2), 3)
a.argmax(), a.argsort(), a.nonzero(), a.searchsorted(5), a.argpartition(1), grid.argmin(axis=0)
np.unique(a, return_index=True, return_inverse=True, return_counts=True), np.unique_counts(a)
np.bincount(2 * flags + 1), np.histogram(a, 2), np.digitize(a, [10]), np.count_nonzero(grid, axis=0)
a[np.array([0])], a.take(a * 0), a.repeat(a % 2), np.unravel_index(a % 4, (2, 2)), np.ldexp(1.0, a % 5)
r = np.random.default_rng(0); r.integers(9, size=3), r.permutation(4), r.choice(9, 2), r.poisson(3, 2)
r = np.random.default_rng(0); r.binomial(a, 0.5), r.multinomial(a, [0.5, 0.5]), r.choice([1, 2], 2)
r = np.random; r.seed(0); r.randint(9, size=3), r.randint(10**10), r.permutation(4), r.choice(9, 2)
r = np.random.RandomState(0); r.randint(0, 10**10, 2), r.binomial(a, 0.5), r.geometric(0.5, 2)
r = np.random.default_rng(0); r.integers(9, size=2, dtype=np.int32), r.integers(9), r.integers(2, dtype=bool), r.integers(9, dtype=int)
R = np.random.RandomState; R(0).geometric(1e-11), R(0).geometric([1e-11, 1e-7]), R(0).geometric(p=1e-10, size=2)
r = np.random.RandomState(0); r.poisson(3e9), r.poisson([2, 50], (2, 2)), r.poisson(), r.rand()
r = np.random; r.seed(0); r.geometric(1e-11), r.poisson(3e9, 2), r.zipf(1.1, 40), r.zipf(1.5), r.zipf([1.2, 3]), r.zipf(2, 3)
r = np.random.RandomState(0); r.negative_binomial(3, 0.1, 2), r.logseries(0.9), r.geometric(0.01)
np.random.zipf(1)
import operator; operator.methodcaller("sum")(np.full(18000000, 250, np.uint8)), operator.attrgetter("cumprod")(small)()
from operator import methodcaller as m; f = m("astype", int); (lambda x: f(x))(a * 1e5), np.random.default_rng(0).choice(9, 2, False), np.random.RandomState(0).choice(3, 2, p=[0.5, 0.5, 0])
b = [1, 2, 3]; np.random.default_rng(0).shuffle(b); b
np.loadtxt(["3000000000 1"], int), np.loadtxt(["1 2"], dtype="int"), np.genfromtxt(["1 2"], dtype=None)
from numpy import *; array([52000]) ** 2, sum(small), int_(1), list(map(square, [52000]))
from numpy.linalg import matrix_power; matrix_power([[1, 1], [1, 0]], 80)
import numpy.linalg as la; la.multi_dot([[[52000, 1]], [[52000], [1]], [[2]]])
eval("np.array([52000]) ** 2"), eval("x.astype(int) << 40", {"x": flags})
np.poly1d([1, 0, 0])(52000), np.matrix([[52000]]) ** 2, np.matrix(small).prod(), np.matrix(flags) + 1
(np.ma.array([52000, 1], mask=[0, 1]) ** 2).filled(0), np.ma.array(small).prod(), np.ma.argmax(a)
np.vectorize(math.factorial)(np.arange(20)), np.vectorize(int, otypes=[int])([3e9])
np.apply_along_axis(lambda row: int(row[0]) ** 3, 1, np.array([[1], [52000]]))
np.select([flags], [3_000_000_000]), np.choose([0, 1], [1, 3_000_000_000]), np.pad([1], 1)
np.set_printoptions(precision=8); print(repr(a), [a[0]], {1: grid}, repr(a[:0]), a.dtype)
import copy, pickle; pickle.loads(pickle.dumps(a)), pickle.loads(pickle.dumps(np.sum))(a)
isinstance(np.add, np.ufunc), np.add.nin, np.sum.__name__, repr(np.add), np.sum is np.sum
import boundarylab as b; c = b.confusion_matrix([0, 1] * 300, [0, 1] * 300); c, c**4, c.prod()
from boundarylab import *; make_dataset("moons", 6).y, load_iris().target[:2], train_test_split([1, 2], random_state=0)
import boundarylab as b; b.make_dataset("xor", 4).y[0] = 1; 0
import boundarylab as b; list(b.stratified_folds([0, 1] * 3, 2)), b.load_digits().target[:2]
import boundarylab as b; p = b.SVC().fit([[0], [1]], [0, 52000]).predict([[1]]); p**2, p[0] ** 2, repr([p, p[0]])
import boundarylab as b; m = b.SVC().fit([[0], [1]], [0, 52000]); p = m.predict([[1]]); p *= p; p, m.classes_, m.support_, m.n_support_
import boundarylab as b; m = b.DecisionTreeClassifier().fit([[0], [1]], [0, 1]); m.apply([[1]]), m.predict([[1]])
import boundarylab as b; list(b.KFold(2).split(a)), list(b.LeaveOneOut().split(a)), [b.make_dataset(n, 4).y for n in ("xor", "clusters")]
import boundarylab as b; t = b.read_table(b"x,y\\n1,0\\n2,1\\n"); t.xy("x", "y"), t.select("x", "y").y, t.lines
import boundarylab as b; b.make_pipeline(b.StandardScaler(), b.SVC()).fit([[0], [1]], [0, 1]).predict([[1]])
import boundarylab as b; d = b.make_dataset("moons", 20); b.GridSearchCV(b.KNeighborsClassifier(), {"n_neighbors": np.arange(1, 3)}, scoring=b.make_scorer(b.f1_score)).fit(d.X, d.y).predict(d.X)
import boundarylab as b, pydoc; [pydoc.getdoc(f) for f in (b.f1_score, b.KFold.split, b.SVC.support_)]
np.insert([1], 0, 3_000_000_000), np.clip([1], 3_000_000_000, None), np.full_like([1], 3_000_000_000)
np.pad([1], 1, constant_values=3_000_000_000), np.histogram([1, 1], 1, weights=[2 * 10**9] * 2)
np.array([1.5]).view(int), np.zeros(1, {"names": ["a"], "formats": [int]})["a"], np.iterable(np.sum)
x = a / 2; np.argmax(x), np.argsort(x), np.nonzero(x), np.frexp(x), np.arange(2.0), np.where(x), x.argmin()
p = np.sum(np.array([[1, 0]] * 60000) > 0, axis=0); tp = sum(v for v in np.ones(300) > 0); p * p, tp * tp * tp * tp
import boundarylab as b; i = b.SVC().fit([[0], [1]], [0, 1]).support_; i * 10**10, np.dot(i + 52000, i), i.sum()
""".strip().splitlines()  # noqa: E501

_SOURCES = [
    *["a", "flags", "small", "a.astype(np.int32)", "a.astype('i2')", "np.arange(70000, 70003)"],
    *["np.argsort(a)", "(a / 2).astype(int)", "np.full(3, 46341)", "np.bincount([0, 2, 2])"],
]
_OTHERS = ["3", "52000", "2_000_000_000", "10**10", "[46341, 2, 99999]", "np.True_", "a.argmax()"]
_STEPS = [
    *[f"({{x}} {sign} {{y}})" for sign in ("+", "-", "*", "//", "%", "&", "^")],
    "({x} + 0 > {y})",
    *["({y} - {x})", "({y} * {x})", "({x} ** 3)", "np.multiply({y}, {x})", "np.maximum({x}, {y})"],
    *["np.where({x} > 9, {y}, 1)", "np.cumsum({x})", "{x}.cumprod()", "({x} * {x}.sum())"],
    *[
        "{x}.argsort(stable=True)",
        "({x} > 9).astype(int)",
        "np.array({x}.tolist())",
        "np.full(3, {x} @ {x})",
    ],
]


def drawn(seed, count):
    """Random chains of arithmetic, from each kind of integer."""
    choose = random.Random(seed).choice
    for _ in range(count):
        code = choose(_SOURCES)
        for _ in range(choose([1, 2, 3])):
            code = choose(_STEPS).format(x=code, y=choose(_OTHERS + _SOURCES))
        yield code


def described(value):
    if isinstance(value, tuple | list):
        return [*map(described, value)]
    if isinstance(value, np.ndarray | np.generic):
        if value.dtype.kind in "fc":
            return value.dtype.name, [f"{each + 0:.6g}" for each in np.asarray(value).flat]
        return value.dtype.name, repr(value)
    return repr(value)


def source(program):
    """The last statement's value is printed."""
    *steps, last = program.split("; ")
    shown = ["from support.whole_numbers import described", f"print(described(({last})))"]
    return START + "\n".join(steps + shown)


def on_a_laptop(program):
    """What plain Python prints, or the kind of its error."""
    with redirect_stdout(io.StringIO()) as text, warnings.catch_warnings(action="ignore"):
        try:
            exec(source(program), {"__name__": "__main__"})
        except Exception as error:
            return type(error).__name__
    return text.getvalue()


def in_a_cell(program):
    sent = []
    Runner(lambda *piece: sent.append(piece)).run(source(program))
    if errors := [text for kind, text, _ in sent if kind == "error"]:
        return re.findall(r"^(?:\w+\.)*(\w+):", errors[0], re.MULTILINE)[-1]
    return "".join(text for kind, text, _ in sent if kind == "stdout")
