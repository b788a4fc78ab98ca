#version 330 core
// Places a unit mesh, grown by a margin in which its fragment shader smooths the edge.

uniform mat4 model;       // mesh to metres
uniform mat4 view;        // metres to pixels
uniform mat4 projection;  // pixels to clip space

in vec2 position;
in vec2 outward;          // how far the vertex moves to grow the shape by one pixel

out vec2 local;           // along the mesh's own axes, in pixels
flat out vec2 size;       // pixels in one unit of each of those axes

const float MARGIN = 1.0;

void main() {
    mat4 to_pixels = view * model;
    size = max(vec2(length(to_pixels[0].xy), length(to_pixels[1].xy)), 1e-4);
    local = position * size + outward * MARGIN;
    gl_Position = projection * to_pixels * vec4(local / size, 0.0, 1.0);
}
