#version 460
// Outputs that are read back, indexed, written in a callee, and left by an early return.
// passes: lower-outputs-to-temporaries
layout(location = 0) in vec4 p;
layout(location = 0) out vec4 color;
layout(location = 1) out float weights[3];

void tint() { color.yz += p.xy; }

void main() {
  color = p;
  weights = float[](1.0, 2.0, 3.0);
  weights[gl_VertexIndex % 3] *= p.w;
  gl_Position = color * weights[1];
  if (p.x > 0.5) return;
  tint();
  color.w = modf(p.z * 4.0, weights[0]);
}
