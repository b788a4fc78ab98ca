#version 330 core
// A picture, stretched with no smoothing.

uniform sampler2D picture;
in vec2 share;
out vec4 pixel;

void main() {
    pixel = vec4(texelFetch(picture, ivec2(share * vec2(textureSize(picture, 0))), 0).rgb, 1.0);
}
