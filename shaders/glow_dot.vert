#version 330 core
// One bob of an ensemble's member, or its point in the phase plane.

uniform mat4 view;        // to pixels
uniform mat4 projection;  // pixels to clip space
uniform float radius;     // pixels
uniform float light;

in vec2 joints;     // one joint's x and y, or an angle and a velocity
in float fraction;  // the member's position in the ensemble, from 0 to 1

flat out vec2 middle;
flat out vec4 tint;

void main() {
    middle = (view * vec4(joints, 0.0, 1.0)).xy;
    gl_PointSize = ceil(2.0 * radius + 0.75);
    gl_Position = projection * vec4(middle, 0.0, 1.0);
    tint = light * vec4(1.0, fraction, fraction * fraction, 0.0);  // see glow.frag
}
