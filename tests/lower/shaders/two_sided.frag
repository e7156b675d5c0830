#version 460
// Whole, partial and interpolate-at reads of two colours.
// passes: lower-two-sided-color(front=0,back=5,front2=1,back2=6)
layout(location = 0) in vec4 color;
layout(location = 1) flat in vec3 highlight;
layout(location = 2) in vec2 other;
layout(location = 0) out vec4 whole;
layout(location = 1) out vec4 parts;
#ifdef EXPECTED
layout(location = 5) in vec4 color_back;
layout(location = 6) flat in vec3 highlight_back;
#define SIDE(front, back) (gl_FrontFacing ? front : back)
#else
#define SIDE(front, back) front
#endif

float glow() { return SIDE(highlight.z, highlight_back.z); }

void main() {
  whole = SIDE(color, color_back) + other.xyxy;
  parts.x = SIDE(color.y, color_back.y);
  parts.y = glow();
  parts.zw = SIDE(interpolateAtOffset(color, vec2(0.25)), interpolateAtOffset(color_back, vec2(0.25))).xw;
}
