#version 330 core
// Copies a texture, with its colour and alpha multiplied by a weight.

uniform sampler2D source;
uniform float weight;
out vec4 pixel;

void main() {
    pixel = weight * texelFetch(source, ivec2(gl_FragCoord.xy), 0);
}
