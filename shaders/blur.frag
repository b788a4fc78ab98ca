#version 330 core
// Resizes a texture, taking the mean of some points on a circle around each pixel.

uniform sampler2D source;
uniform float offset;  // of the first point along x and along y, in texels
uniform int points;    // 4, or 8 for a rounder blur
uniform bool keeps_alpha;
in vec2 fraction;
out vec4 pixel;

vec4 square(vec2 corner) {
    vec2 size = vec2(textureSize(source, 0)), a = corner / size, b = vec2(-corner.y, corner.x) / size;
    return textureLod(source, fraction + a, 0.0) + textureLod(source, fraction - a, 0.0)
        + textureLod(source, fraction + b, 0.0) + textureLod(source, fraction - b, 0.0);
}

void main() {
    pixel = vec4(0.0);
    for (int first = 0; first < points; first += 4) {
        pixel += square(offset * (first == 0 ? vec2(1.0) : vec2(sqrt(2.0), 0.0))) / float(points);
    }
    pixel.a *= float(keeps_alpha);
}
