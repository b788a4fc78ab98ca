#version 330 core
// Draws a grid: a pendulum in each cell, which turns into a patch of colour as the cell shrinks.

#include "cells.glsl"

uniform sampler2D colors;  // a texel for each cell, with premultiplied alpha
uniform vec2 corner;       // of the grid at its bottom left, in pixels
uniform float cell_size;   // pixels
uniform float scale;       // pixels per metre
uniform float fill;        // from 0 for pendulums to 1 for patches
uniform int link_count;
uniform vec2 links[32];    // each link's upper joint, and the radius of its bob in pixels
uniform float rod_radius;  // pixels
uniform vec2 light;        // of the rods and of the bobs
uniform bool is_linear;    // whether to give linear light, for the cinema look
out vec4 pixel;

// Return how much of this pixel a cell's rods cover, and how much its bobs do.
vec2 coverage(int row, vec2 point) {
    vec2 cover = vec2(0.0);
    for (int link = 0; link < link_count; link++) {
        vec2 top = scale * joint(row, int(links[link].x));
        vec2 rod = scale * joint(row, int(links[link].x) + 1) - top, to = point - top;
        float along = clamp(dot(to, rod) / max(dot(rod, rod), 1e-12), 0.0, 1.0);
        vec2 distances = vec2(distance(to, along * rod), distance(to, rod));
        cover = max(cover, vec2(rod_radius, links[link].y) + 0.5 - distances);
    }
    cover = min(cover, 1.0);
    return is_linear ? cover * cover : cover;  // or bright edges would look jagged
}

void main() {
    vec2 place = (gl_FragCoord.xy - corner) * vec2(1.0, -1.0) / cell_size;
    ivec2 cell = clamp(ivec2(place), ivec2(0), shape - 1);
    vec4 patch_color = texture(colors, place / vec2(shape));
    if (is_linear) patch_color.rgb *= patch_color.rgb;
    pixel = fill * patch_color;
    if (fill < 1.0) {
        vec4 own = texelFetch(colors, cell, 0);
        own /= max(own.a, 1e-6);
        if (is_linear) own.rgb *= own.rgb;
        vec2 cover = coverage(max(row_of(cell), 0), (place - vec2(cell) - 0.5) * cell_size);
        vec4 drawn = own * vec4(vec3(mix(light.x, light.y, cover.y)), 1.0);
        pixel += (1.0 - fill) * max(cover.x, cover.y) * drawn;
    }
    pixel.rgb /= max(pixel.a, 1e-6);
}
