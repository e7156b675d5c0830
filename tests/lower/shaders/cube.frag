#version 460
// Every way to look into a cube, with directions that are far from unit length.
// passes: normalize-cubemap-coords
layout(binding = 0) uniform samplerCube sky;
layout(binding = 1) uniform samplerCubeShadow shadow;
layout(location = 0) in vec4 d;
layout(location = 0) out vec4 explicit_level;
layout(location = 1) out vec4 gradient;
layout(location = 2) out vec4 gathered;
layout(location = 3) out vec4 compared;

void main() {
  vec3 direction = d.xyz * 7.0;
  explicit_level = textureLod(sky, direction, 1.25) + vec4(textureSize(sky, 0), 0, 0);
  gradient = textureGrad(sky, direction, vec3(1.5, 0.25, 0), vec3(0, 1.25, 0.5));
  gathered = textureGather(sky, direction, 1);
  compared = vec4(textureGather(shadow, direction, fract(d.w)).xyz, textureGrad(shadow, vec4(direction, fract(d.w)), vec3(0.5), vec3(0.25)));
}
