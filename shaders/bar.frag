#version 330 core
// A rectangle from x = 0 to 1, of width 1: the rods and the arrow's shaft.

#include "coverage.glsl"

uniform vec4 color;
in vec2 local;
flat in vec2 size;
out vec4 pixel;

void main() {
    // The fraction of this pixel that the bar covers, which is right for hairlines too.
    vec2 offset = abs(local - vec2(0.5 * size.x, 0.0));
    vec2 cover = min(clamp(0.5 * size - offset + 0.5, 0.0, 1.0), size);
    pixel = covered(color, cover.x * cover.y);
}
