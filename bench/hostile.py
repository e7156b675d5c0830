"""Shapes that are written to hurt Nacre's design. Like those of scale.py, each grows along one axis."""

import random

import scale
from scale import bit, k, main_xy, mix, shape, step

# The flags that glslang gets for a shape.
FLAGS = {"debug": ["-gV"], "debugcalls": ["-gV"]}
# These shapes are SPIR-V assembly, since GLSL keeps everything in variables.
ASSEMBLY = {"ssaexits"}
ASSEMBLY_HEAD = """OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid  %bool = OpTypeBool  %uint = OpTypeInt 32 0  %signature = OpTypeFunction %void
%zero = OpConstant %uint 0  %one = OpConstant %uint 1
%pointer = OpTypePointer Workgroup %uint  %p = OpVariable %pointer Workgroup
%main = OpFunction %void None %signature
%entry = OpLabel  OpBranch %loop  %loop = OpLabel"""


@shape
def escapes(r: random.Random, n: int) -> list[str]:
    """N values that are made at the bottom of 16 nested loops, and used after them."""
    made = [f"v{i} = x = {mix(r, 'x', 'y')};" for i in range(n)]
    nest = ["do {"] * 16 + made + [f"}} while ({bit(r, 'x')});" for _ in range(16)]
    used = [f"y = {mix(r, 'y', f'v{i}')};" for i in range(n)]
    return main_xy([*(f"uint v{i};" for i in range(n)), *nest, *used])


@shape
def loopnest(r: random.Random, n: int) -> list[str]:
    """Loops nested N deep, with a value that escapes from the innermost."""
    tests = [f"}} while ({bit(r, 'x')});" for _ in range(n)]
    return main_xy(["uint v;", *(f"do {{ {step(r, i)}" for i in range(n)), "v = x * y;", *tests, "y += v;"])


@shape
def countednest(r: random.Random, n: int) -> list[str]:
    """Loops of two trips nested N deep, each of which the unroller must weigh."""
    return main_xy([*(f"for (int i{i} = 0; i{i} < 2; ++i{i}) {{ {step(r, i)}" for i in range(n)), "}" * n])


@shape
def exits(r: random.Random, n: int) -> list[str]:
    """N variables that change once, and then N exits from one loop."""
    body = [f"uint v{i} = d[{i % 64}];" for i in range(n)] + ["for (;;) {"]
    body += [f"v{i} = {mix(r, f'v{i}', 'x')};" for i in range(n)]
    body += [f"{step(r, i)} if ({bit(r, 'x')}) break;" for i in range(n)]
    return main_xy([*body, "}", *(f"y = {mix(r, 'y', f'v{i}')};" for i in range(n))])


@shape
def ssaexits(r: random.Random, n: int) -> list[str]:
    """The shape exits after another optimiser: N values that dominate N exits, and are used after them."""
    lines = [ASSEMBLY_HEAD, "OpLoopMerge %end %next None", "OpBranch %b0", "%b0 = OpLabel"]
    for i in range(n):
        lines += [f"%v{i} = OpAtomicIAdd %uint %p %one %zero %one"]
    for i in range(n):
        lines += [f"%c{i} = OpIEqual %bool %v{i} %v{r.randrange(n)}"]
        lines += [f"OpBranchConditional %c{i} %end %b{i + 1}", f"%b{i + 1} = OpLabel"]
    lines += ["OpBranch %next", "%next = OpLabel", "OpBranch %loop", "%end = OpLabel"]
    lines += [f"OpAtomicStore %p %one %zero %v{i}" for i in range(n)]
    return [*lines, "OpReturn", "OpFunctionEnd"]


@shape
def exitphis(r: random.Random, n: int) -> list[str]:
    """N variables, each changed before one of N exits, which in SSA takes N phis of N values."""
    body = [f"uint v{i} = d[{i % 64}];" for i in range(n)] + ["for (;;) {"]
    body += [f"x = v{i} = {mix(r, f'v{i}', 'x')}; if ({bit(r, 'x')}) break;" for i in range(n)]
    return main_xy([*body, "}", *(f"y = {mix(r, 'y', f'v{i}')};" for i in range(n))])


@shape
def copies(r: random.Random, n: int) -> list[str]:
    """A chain of N copies in a loop, each of which is found to be the first only after the one before."""
    body = [f"uint v{i} = y;" for i in range(n + 1)] + [f"while ({bit(r, 'x')}) {{"]
    body += [f"v{i} = v{i + 1};" for i in range(n)]
    return main_xy([*body, f"x = {mix(r, 'x', 'v0')}; }}"])


@shape
def rotate(r: random.Random, n: int) -> list[str]:
    """N variables that a loop passes round in one cycle."""
    body = [f"uint v{i} = y + {k(r)};" for i in range(n)] + [f"while ({bit(r, 'x')}) {{ uint v{n} = v0;"]
    body += [f"v{i} = v{i + 1};" for i in range(n)]
    return main_xy([*body, f"x = {mix(r, 'x', 'v0')}; }}"])


@shape
def constants(r: random.Random, n: int) -> list[str]:
    """N 64-bit constants and N vectors, all of which differ only in their high bits."""
    top = ["#extension GL_ARB_gpu_shader_int64 : require"]
    body = ["uint64_t w = x; uvec4 u = uvec4(x, y, x, y);"]
    for i in range(n):
        lanes = ", ".join(f"{(i >> shift & 15) << 28}u" for shift in (0, 4, 8, 12))
        body.append(f"w = (w ^ {(i + 1) << 44}ul) * uint64_t(y); u = (u ^ uvec4({lanes})) * y;")
    return main_xy([*body, f"x = uint(w >> 32); y = {mix(r, 'u.x + u.y', 'u.z + u.w')};"], top)


@shape
def struct(r: random.Random, n: int) -> list[str]:
    """A struct of N members (at most 16383) that is copied from a buffer, changed in each, and copied back."""
    top = ["struct S {", *(f"uint m{i};" for i in range(n)), "};", "layout(std430, binding = 1) buffer B { S b; };"]
    return main_xy(["S s = b;", *(f"s.m{i} = x = {mix(r, 'x', f's.m{i}')};" for i in range(n)), "b = s;"], top)


@shape
def buffers(r: random.Random, n: int) -> list[str]:
    """N uniform blocks and N private variables, each used once."""
    top = [f"layout(binding = {i + 1}) uniform U{i} {{ uint u{i}; }}; uint p{i};" for i in range(n)]
    return main_xy((f"p{i} = u{i}; x = {mix(r, 'x', f'p{i}')};" for i in range(n)), top)


@shape
def specs(r: random.Random, n: int) -> list[str]:
    """A chain of N specialisation constants, each made from the one before."""
    top = ["layout(constant_id = 0) const uint s0 = 1u;"]
    top += [f"const uint s{i + 1} = s{i} * {k(r)} + {k(r)};" for i in range(n)]
    return main_xy([f"x += s{n};"], top)


@shape
def doubling(r: random.Random, n: int) -> list[str]:
    """N functions that each call the one before twice, which must stay as calls."""
    top = ["uint f0(uint a) { return a * a + 1u; }"]
    top += [f"uint f{i + 1}(uint a) {{ return f{i}(f{i}(a) ^ {k(r)}) + a * 1u; }}" for i in range(n)]
    return main_xy([f"x = f{n}(x);"], top)


@shape
def debug(r: random.Random, n: int) -> list[str]:
    """The shape live, with debug information."""
    return scale.live(r, n)


@shape
def debugcalls(r: random.Random, n: int) -> list[str]:
    """The shape funcs, with debug information."""
    return scale.funcs(r, n)
