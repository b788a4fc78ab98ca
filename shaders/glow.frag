#version 330 core
// Lays an ensemble's summed light over the picture.

uniform sampler2D sums;  // of colour times light, and of light
uniform vec3 hottest;    // what the densest light tends to
uniform bool is_on_dark;
out vec4 pixel;

void main() {
    vec4 sum = texelFetch(sums, ivec2(gl_FragCoord.xy), 0);
    float heat = 0.6 * sum.a / (sum.a + 60.0);
    // It nears 1 slowly, as a closed fan has a thousand times the light of an open cloud.
    float opacity = sum.a / (sum.a + 0.6);
    vec3 color = sum.rgb / max(sum.a, 1e-20);
    // Mixed light is paler than its parts, and not darker as their mean is.
    if (is_on_dark) color *= 0.95 / max(max(color.r, color.g), max(color.b, 1e-3));
    pixel = vec4(mix(color, hottest, heat), opacity);
}
