#version 330 core
// The arrow's head: a triangle with a base of width 1 at x = 0, and its tip at x = 1.

uniform vec4 color;
in vec2 local;
flat in vec2 size;
out vec4 pixel;

void main() {
    vec2 flank_normal = normalize(vec2(0.5 * size.y, size.x));
    float inside_flank = dot(vec2(size.x - local.x, -abs(local.y)), flank_normal);
    float inside = min(inside_flank, local.x);
    pixel = vec4(color.rgb, color.a * clamp(inside + 0.5, 0.0, 1.0));
}
