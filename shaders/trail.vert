#version 330 core
// A ribbon along the bob's path, which narrows with age. Each point has two vertices.

uniform mat4 view;
uniform mat4 projection;
uniform float width;  // pixels, at the bob

in vec2 position;     // metres
in vec2 normal;
in float freshness;   // 1 at the bob, 0 at the tail

out float across;     // pixels from the middle of the ribbon
out float half_width;
out float age;        // from 0 at the bob to 1 at the tail

void main() {
    half_width = 0.5 * width * mix(0.25, 1.0, freshness);
    across = (half_width + 1.0) * (gl_VertexID % 2 == 0 ? -1.0 : 1.0);
    age = 1.0 - freshness;
    vec2 sideways = normalize(mat2(view) * normal);
    vec2 pixel = (view * vec4(position, 0.0, 1.0)).xy + sideways * across;
    gl_Position = projection * vec4(pixel, 0.0, 1.0);
}
