#version 460
// Scalars and vectors, and both ends.
// passes: lower-flrp
layout(binding = 0) buffer Data { vec4 a, b, t, r[2]; };

void main() {
  r[0] = mix(a, b, t);
  r[1].xyz = vec3(mix(a.x, b.x, t.x), mix(a.y, b.y, 0.0), mix(a.z, b.z, 1.0));
}
