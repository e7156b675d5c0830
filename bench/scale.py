#!/usr/bin/env python3
"""scale.py SHAPE N [SEED] - print a Vulkan GLSL compute shader that grows along one axis.

Every shader runs as one invocation and uses one storage buffer of at least
1024 uints at set 0, binding 0. Words 0..63 are the inputs; results go to words
64..1023. All arithmetic is on uints and fully defined for any input.
The same SHAPE, N and SEED always print the same text. `scale.py --list` names the shapes.
"""

import random
import sys
from collections.abc import Callable, Iterable

HEAD = """#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(std430, set = 0, binding = 0) buffer Data { uint d[]; };"""
Shape = Callable[[random.Random, int], list[str]]
SHAPES: dict[str, Shape] = {}


def shape(fn: Shape) -> Shape:
    SHAPES[fn.__name__] = fn
    return fn


def k(r: random.Random) -> str:
    return "%du" % (r.getrandbits(31) | 1)


def mix(r: random.Random, a: str, b: str) -> str:
    """An expression that is a bijection of a, so no earlier work becomes dead."""
    return r.choice(
        ("({a} * {k} + {b})", "(({a} ^ {k}) + {b})", "(({a} + {k}) ^ {b})", "(({a} ^ ({a} >> {s}u)) - {b})")
    ).format(a=a, b=b, k=k(r), s=r.randrange(5, 20))


def bit(r: random.Random, a: str) -> str:
    return "(%s & %du) != 0u" % (a, 1 << r.randrange(32))


def main_xy(body: Iterable[str], top: Iterable[str] = ()) -> list[str]:
    return [*top, "void main() {", "uint x = d[0], y = d[1];", *body, "d[64] = x; d[65] = y;", "}"]


def step(r: random.Random, i: int) -> str:
    return "x = %s;" % mix(r, "x", "y") if i % 2 == 0 else "y = %s;" % mix(r, "y", "x")


@shape
def straight(r: random.Random, n: int) -> list[str]:
    """N dependent statements in one block."""
    return main_xy(step(r, i) for i in range(n))


@shape
def ifs(r: random.Random, n: int) -> list[str]:
    """N if/else statements in sequence, two live variables."""
    return main_xy("if (%s) { %s } else { %s }" % (bit(r, "(x ^ y)"), step(r, 0), step(r, 1)) for _ in range(n))


@shape
def nest(r: random.Random, n: int) -> list[str]:
    """Ifs nested N deep (SPIR-V allows 1023 levels)."""
    body = ["%s if ((x + y) %% 1021u != %du) {" % (step(r, i), r.randrange(1021)) for i in range(n)]
    return main_xy(body + ["} " + step(r, i) for i in range(n)])


@shape
def live(r: random.Random, n: int) -> list[str]:
    """N locals, all live across N branches; each branch changes one."""
    body = ["uint v%d = d[%d] + %s;" % (i, i % 64, k(r)) for i in range(n)]
    for _ in range(n):
        v = "v%d" % r.randrange(n)
        body.append("if (%s) { %s = %s; } x = %s;" % (bit(r, "x"), v, mix(r, v, "x"), mix(r, "x", "y")))
    return main_xy(body + ["y = %s;" % mix(r, "y", "v%d" % i) for i in range(n)])


@shape
def switch(r: random.Random, n: int) -> list[str]:
    """One switch of N cases (at most 16383); one in eight falls through."""
    body = ["switch (d[2] %% %du) {" % (n + 1)]
    body += ["case %du: %s%s" % (i, step(r, i), "" if i % 8 == 3 and i + 1 < n else " break;") for i in range(n)]
    return main_xy([*body, "default: x = ~x; break;", "}"])


@shape
def funcs(r: random.Random, n: int) -> list[str]:
    """N small functions with an early return, each called once from main."""
    top = [
        "uint f%d(uint a, uint b) { if (%s) return %s; return %s; }"
        % (i, bit(r, "b"), mix(r, "a", "b"), mix(r, "a", "b"))
        for i in range(n)
    ]
    return main_xy((("x = f%d(x, y);" if i % 2 else "y = f%d(y, x);") % i for i in range(n)), top)


@shape
def calltree(r: random.Random, n: int) -> list[str]:
    """About log2(N) functions that expand to exactly N leaf calls when all are inlined."""
    top, made = ["uint t1(uint a, uint b) { return %s * %s; }" % (mix(r, "a", "b"), k(r))], {1}

    def need(m: int) -> None:
        if m not in made:
            lo, hi = m // 2, m - m // 2
            need(lo)
            need(hi)
            made.add(m)
            top.append(
                "uint t%d(uint a, uint b) { uint c = t%d(a, b); return t%d(b ^ %s, c) + a; }" % (m, lo, hi, k(r))
            )

    need(n)
    return main_xy(["x = t%d(x, y);" % n], top)


@shape
def constarray(r: random.Random, n: int) -> list[str]:
    """A constant table of N words (at most 65532), read at 16 run-time and 16 constant indices."""
    top = ["const uint T[%d] = uint[](" % n, ",\n".join(k(r) for _ in range(n)), ");"]
    return main_xy(
        ("x = %s + T[%d]; y += x;" % (mix(r, "x", "T[y %% %du]" % n), r.randrange(n)) for _ in range(16)), top
    )


@shape
def loops(r: random.Random, n: int) -> list[str]:
    """N loops in sequence with run-time trip counts."""
    return main_xy(
        "for (uint i = 0u; i < (d[%d] & 3u); ++i) { %s y += i; }" % (r.randrange(64), step(r, j)) for j in range(n)
    )


@shape
def stores(r: random.Random, n: int) -> list[str]:
    """N stores to one buffer, at constant and run-time indices, with loads between them."""

    def at() -> str:
        return "%d" % r.randrange(128, 640) if r.random() < 0.75 else "128u + (x & 511u)"

    return main_xy("d[%s] = x; x = %s;" % (at(), mix(r, "x", "d[%s]" % at())) for _ in range(n))


@shape
def unroll(r: random.Random, n: int) -> list[str]:
    """One loop of N iterations marked for unrolling, with a branch in its body."""
    return main_xy(
        [
            "[[unroll]] for (int i = 0; i < %d; ++i) { if (%s) { %s } y = %s; }"
            % (n, bit(r, "y"), step(r, 0), mix(r, "y", "(x + uint(i))"))
        ]
    )


@shape
def localarray(r: random.Random, n: int) -> list[str]:
    """A local array of N words, every element written and read at a constant index."""
    body = ["uint a[%d];" % n] + ["a[%d] = x = %s;" % (i, mix(r, "x", "y")) for i in range(n)]
    return main_xy(body + ["y = %s;" % mix(r, "y", "a[%d]" % i) for i in r.sample(range(n), n)])


@shape
def returns(r: random.Random, n: int) -> list[str]:
    """One function with N early returns in sequence."""
    top = ["uint f(uint x, uint y) {"]
    top += ["%s if ((x ^ y) %% 65521u == %du) return x;" % (step(r, i), r.randrange(65521)) for i in range(n)]
    return main_xy(["x = f(x, y);"], [*top, "return x + y; }"])


@shape
def uber(r: random.Random, n: int) -> list[str]:
    """N features, each a function that a bit of specialisation constant 0..7 switches on."""
    top = ["layout(constant_id = %d) const uint FLAGS%d = 0u;" % (i, i) for i in range(8)]
    for i in range(n):
        top += [
            "void f%d(inout uint x, inout uint y) {" % i,
            *(step(r, j) for j in range(6)),
            "if (%s) { %s } }" % (bit(r, "y"), step(r, 0)),
        ]
    return main_xy(("if (%s) f%d(x, y);" % (bit(r, "FLAGS%d" % (i % 8)), i) for i in range(n)), top)


def source(name: str, n: int, seed: int = 1) -> str:
    return "\n".join([HEAD, *SHAPES[name](random.Random(f"{name}/{seed}"), n)])


def main(argv: list[str]) -> int:
    if argv == ["--list"]:
        for name, fn in SHAPES.items():
            print("%-11s %s" % (name, fn.__doc__))
        return 0
    if len(argv) not in (2, 3) or argv[0] not in SHAPES or not all(a.isdigit() for a in argv[1:]) or int(argv[1]) < 1:
        print(__doc__, file=sys.stderr)
        return 2
    seed = int(argv[2]) if len(argv) == 3 else 1
    print(source(argv[0], int(argv[1]), seed))
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
