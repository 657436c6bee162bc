mod decode;
mod render;
