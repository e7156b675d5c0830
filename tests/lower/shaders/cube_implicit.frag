#version 460
// Each quad stays on one face. Across an edge a driver estimates the level differently.
// passes: normalize-cubemap-coords
layout(binding = 0) uniform samplerCube sky;
layout(binding = 1) uniform samplerCubeArray skies;
layout(binding = 2) uniform samplerCubeShadow shadow;
layout(binding = 3) uniform samplerCubeArrayShadow shadows;
layout(location = 0) in vec4 d;
layout(location = 0) out vec4 plain;
layout(location = 1) out vec4 layered;
layout(location = 2) out vec4 compared;

void main() {
  vec3 direction = vec3(6.0 * sin(d.xy), gl_FrontFacing ? 8.0 : -8.0);
  plain = texture(sky, direction.zxy, 0.5);
  layered = texture(skies, vec4(direction, 1.0));
  compared = vec4(texture(shadow, vec4(direction, fract(d.w))), texture(shadows, vec4(direction.xzy, 1.0), fract(d.w)),
                  textureQueryLod(sky, direction));
}
