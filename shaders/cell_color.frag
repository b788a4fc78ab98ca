#version 330 core
// Colours each cell of a grid by its pendulum's state, at one pixel for each cell.

#include "cells.glsl"

uniform sampler2D gradient;
uniform ivec2 tops;  // the joints from which the first link and the last link hang
out vec4 pixel;

vec2 direction(int row, int top) {
    vec2 rod = joint(row, top + 1) - joint(row, top);
    return rod / max(length(rod), 1e-12);
}

void main() {
    ivec2 cell = ivec2(gl_FragCoord.xy);
    int row = max(row_of(cell), 0);
    vec2 first = direction(row, tops.x), last = direction(row, tops.y);
    // The hue goes once round with the last link, and the colour darkens as the first link rises.
    float turn = 0.5 + atan(last.x, -last.y) / 6.2831853;
    vec3 color = textureLod(gradient, vec2(turn, 0.5), 0.0).rgb * (0.78 - 0.22 * first.y);
    // A patch fades as its neighbours lose step with it, or chaos would be a glare of noise.
    float agreement = 1.0;
    for (int side = 0; side < 4; side++) {
        ivec2 offset = (side < 2 ? ivec2(1, 0) : ivec2(0, 1)) * (side % 2 * 2 - 1);
        int other = row_of(clamp(cell + offset, ivec2(0), shape - 1));
        if (other >= 0) agreement *= 0.5 + 0.5 * dot(last, direction(other, tops.y));
    }
    bool is_missing = row_of(cell) < 0 || !(abs(joint(row, 0).x) < 1e12);  // or it has diverged
    pixel = is_missing ? vec4(0.0) : mix(0.1, 1.0, max(agreement, 0.0)) * vec4(color, 1.0);
}
