// Several of stb's libraries. An image goes through each encoder and back.
#define STB_DXT_IMPLEMENTATION
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_PERLIN_IMPLEMENTATION
#define STB_SPRINTF_IMPLEMENTATION
#define STB_TRUETYPE_IMPLEMENTATION
#include <string.h>

#include <stb/stb_dxt.h>
#include <stb/stb_image.h>
#include <stb/stb_image_resize.h>
#include <stb/stb_image_write.h>
#include <stb/stb_perlin.h>
#include <stb/stb_sprintf.h>
#include <stb/stb_truetype.h>
#include <stb/stb_vorbis.h>

enum { SIDE = 32, CHANNELS = 3 };

static void print_hash(const char *name, const unsigned char *bytes, int count) {
  unsigned hash = 0;
  for (int i = 0; i < count; ++i) hash = hash * 31 + bytes[i];
  char line[80];
  stbsp_snprintf(line, sizeof line, "%-8s %08x %.3f", name, hash, hash / 7.0);
  puts(line);
}

static void read_back(const char *file) {
  int width, height, channels;
  unsigned char *pixels = stbi_load(file, &width, &height, &channels, CHANNELS);
  print_hash(file, pixels, width * height * CHANNELS);
  stbi_image_free(pixels);
}

int main(void) {
  unsigned char image[SIDE * SIDE * CHANNELS], small[10 * 10 * CHANNELS], block[8];
  for (int i = 0; i < SIDE * SIDE * CHANNELS; ++i)
    image[i] = 128 + 100 * stb_perlin_noise3(i % 96 / 17.f, i / 96 / 5.f, .5f, 0, 0, 0);
  stbi_write_png("a.png", SIDE, SIDE, CHANNELS, image, 0);
  stbi_write_jpg("a.jpg", SIDE, SIDE, CHANNELS, image, 80);
  stbi_write_bmp("a.bmp", SIDE, SIDE, CHANNELS, image);
  stbi_write_tga("a.tga", SIDE, SIDE, CHANNELS, image);
  const char *files[] = {"a.png", "a.jpg", "a.bmp", "a.tga"};
  for (int i = 0; i < 4; ++i) read_back(files[i]);
  stbir_resize_uint8(image, SIDE, SIDE, 0, small, 10, 10, 0, CHANNELS);
  print_hash("resized", small, sizeof small);
  stb_compress_dxt_block(block, image, 0, STB_DXT_HIGHQUAL);
  print_hash("dxt", block, sizeof block);
}
