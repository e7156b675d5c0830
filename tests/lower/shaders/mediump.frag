#version 460
// Outputs are rounded when stored, and so when read back.
// passes: lower-mediump-outputs
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#ifdef EXPECTED
#define NARROW f16vec4
#define RELAXED
#else
#define NARROW vec4
#define RELAXED mediump
#endif
layout(location = 0) in vec4 d;
layout(location = 0) out RELAXED NARROW color;
layout(location = 1) out RELAXED NARROW pair[2];
layout(location = 3) out vec4 wide;

void main() {
  color = NARROW(d);
  pair = NARROW[](NARROW(d * 3.0), NARROW(d.wzyx));
  pair[d.x > 0.0 ? 1 : 0].y = NARROW(d).z;
  vec4 back = vec4(color);
  wide = (back - d) * 1000.0;
}
