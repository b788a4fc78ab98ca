#version 330 core
// One rod of an ensemble's member, as a strip of four corners, or a line from the second to the third.

uniform mat4 view;        // metres to pixels
uniform mat4 projection;  // pixels to clip space
uniform float radius;     // pixels, or 0 for a line
uniform float light;

in vec4 joints;           // x and y at each end of the rod
in float fraction;        // the member's position in the ensemble, from 0 to 1

out float across;         // pixels from the rod's middle
flat out vec4 tint;

void main() {
    vec2 top = (view * vec4(joints.xy, 0.0, 1.0)).xy, end = (view * vec4(joints.zw, 0.0, 1.0)).xy;
    vec2 along = (end - top) / max(distance(end, top), 1e-6);
    across = radius == 0.0 ? 0.0 : (radius + 0.5) * float(gl_VertexID % 2 * 2 - 1);
    vec2 corner = (gl_VertexID < 2 ? top : end) + across * vec2(-along.y, along.x);
    gl_Position = projection * vec4(corner, 0.0, 1.0);
    tint = light * vec4(1.0, fraction, fraction * fraction, 0.0);  // see glow.frag
    // A line lights one pixel in each row or column, so a slanting one needs more in each.
    if (radius == 0.0) tint /= max(max(abs(along.x), abs(along.y)), 0.7);
}
