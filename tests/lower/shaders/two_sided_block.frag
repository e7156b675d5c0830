#version 460
// The colour is a member of a block.
// passes: lower-two-sided-color(front=1,back=4)
layout(location = 0) in Varyings {
  vec2 uv;
  flat vec4 color;
} v;
layout(location = 0) out vec4 result;
#ifdef EXPECTED
layout(location = 4) flat in vec4 back;
#define COLOR (gl_FrontFacing ? v.color : back)
#else
#define COLOR v.color
#endif

void main() { result = COLOR + v.uv.xyxy + COLOR.w; }
