#version 330 core
// The stage as a mesh of tiles, each of six vertices. Tiles with no light and no bloom are left
// out, as shading pixels is slow without a GPU.

uniform mat4 projection;
uniform vec2 size;        // of the stage, in pixels
uniform int side;         // of a tile, in pixels
uniform sampler2D bloom;  // its alpha is positive near any light
uniform float threshold;  // a fainter bloom is not drawn

out vec2 fraction;  // from (0, 0) at the top left to (1, 1) at the bottom right

void main() {
    int tile = gl_VertexID / 6, vertex = gl_VertexID % 6, corner = vertex - vertex / 3 * 2;
    int columns = (int(size.x) + side - 1) / side;
    vec2 first = vec2(tile % columns, tile / columns), step = float(side) / size;
    vec4 most = vec4(0.0);
    for (int quarter = 0; quarter < 4; quarter++) {
        vec2 middle = first + 0.25 + 0.5 * vec2(quarter % 2, quarter / 2);
        most = max(most, textureLod(bloom, middle * step, 0.0));
    }
    float is_lit = float(most.a > 0.0 || any(greaterThan(most.rgb, vec3(0.6 * threshold))));
    fraction = min((first + is_lit * vec2(corner % 2, corner / 2)) * step, 1.0);
    gl_Position = projection * vec4(fraction * size, 0.0, 1.0);
}
