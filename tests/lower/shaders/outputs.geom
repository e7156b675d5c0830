#version 460
// Each emit takes the outputs of its own stream.
// passes: lower-outputs-to-temporaries
// no-driver: the harness has no geometry stage
layout(points) in;
layout(points, max_vertices = 4) out;
layout(location = 0) in vec4 p[];
layout(location = 0, stream = 0) out vec4 first;
layout(location = 1, stream = 1) out vec4 second;

void emit_second(float x) {
  second = vec4(x);
  second.y += second.x;
  EmitStreamVertex(1);
}

void main() {
  first = p[0];
  gl_Position = first.wzyx;
  EmitStreamVertex(0);
  emit_second(p[0].x);
}
