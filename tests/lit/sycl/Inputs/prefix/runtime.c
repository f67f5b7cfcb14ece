// A runtime that prints the images that it is given, and writes each to a file.
#include <stdio.h>

struct entry { void *address; const char *name; size_t size; int flags, reserved; };
struct property { const char *name; const void *bytes; unsigned type; unsigned long long size; };
struct set { const char *name; const struct property *begin, *end; };
struct image {
  unsigned short version;
  unsigned char kind, format;
  const char *target, *options[2], *manifest[2], *begin, *end;
  const struct entry *first, *last;
  const struct set *sets, *sets_end;
};
struct images { unsigned short version, count; const struct image *list; };

void __sycl_register_lib(const struct images *all) {
  static int count;
  const struct image *image = all->list;
  char name[32];
  snprintf(name, sizeof name, "image%d.spv", count++);
  FILE *file = fopen(name, "wb");
  fwrite(image->begin, 1, image->end - image->begin, file);
  fclose(file);
  printf("image for %s:", image->target);
  for (const struct entry *entry = image->first; entry != image->last; ++entry) printf(" %s", entry->name);
  for (const struct set *set = image->sets; set != image->sets_end; ++set)
    for (const struct property *one = set->begin; one != set->end; ++one) printf(" [%s: %s]", set->name, one->name);
  printf("\n");
}
void __sycl_unregister_lib(const struct images *all) { (void)all; }
