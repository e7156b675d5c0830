#version 450
// Textured Blinn-Phong shading with several point lights.

struct Light {
  vec3 position;
  float range;
  vec3 colour;
};

layout(constant_id = 0) const bool CUT_OUT = false;
layout(set = 0, binding = 0) uniform Scene {
  vec3 eye;
  int light_count;
  Light lights[8];
} scene;
layout(set = 1, binding = 0) uniform sampler2D albedo;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 colour;

float falloff(float distance, float range) {
  if (distance >= range) return 0.0;
  float left = 1.0 - distance / range;
  return left * left;
}

vec3 shade(Light light, vec3 surface, vec3 n, vec3 to_eye) {
  vec3 to_light = light.position - position;
  float strength = falloff(length(to_light), light.range);
  vec3 l = normalize(to_light);
  float diffuse = max(dot(n, l), 0.0);
  float specular = pow(max(dot(n, normalize(l + to_eye)), 0.0), 32.0);
  return (surface * diffuse + specular) * light.colour * strength;
}

void main() {
  vec4 texel = texture(albedo, uv);
  if (CUT_OUT && texel.a < 0.5) discard;
  vec3 n = normalize(normal);
  vec3 to_eye = normalize(scene.eye - position);
  vec3 sum = texel.rgb * 0.03;
  for (int i = 0; i < scene.light_count; ++i) sum += shade(scene.lights[i], texel.rgb, n, to_eye);
  colour = vec4(sum / (sum + 1.0), texel.a);
}
