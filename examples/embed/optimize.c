/* optimize_c IN.spv OUT.spv [CONSTANT VALUE]
 * Build with: cc optimize.c $(pkg-config --cflags --libs nacre) */
#include <nacre/nacre.h>
#include <stdio.h>
#include <stdlib.h>

static uint32_t* read_words(const char* path, size_t* count) {
  FILE* file = fopen(path, "rb");
  if (!file) return NULL;
  const long size = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
  uint32_t* words = size >= 0 ? malloc((size_t)size + 1) : NULL;
  rewind(file);
  if (words) *count = fread(words, 4, (size_t)size / 4, file);
  fclose(file);
  return words;
}

static int write_words(const char* path, const uint32_t* words, size_t count) {
  FILE* file = fopen(path, "wb");
  if (!file) return 0;
  const size_t written = fwrite(words, 4, count, file);
  return fclose(file) == 0 && written == count;
}

int main(int argc, char** argv) {
  if (argc != 3 && argc != 5) {
    fputs("usage: optimize_c IN.spv OUT.spv [CONSTANT VALUE]\n", stderr);
    return 1;
  }
  size_t count = 0;
  uint32_t* words = read_words(argv[1], &count);
  if (!words) {
    perror(argv[1]);
    return 1;
  }

  const NacreSpecValue value = {argv[argc - 2], argv[argc - 1]};
  const NacreOptions options = {.spec_values = &value, .spec_value_count = argc == 5 ? 1 : 0};
  NacreOutput output = {0};
  int status = 1;
  if (nacre_optimize(words, count, &options, &output) != NACRE_SUCCESS) {
    fprintf(stderr, "%s: %s\n", argv[1], output.message);
  } else if (!write_words(argv[2], output.words, output.word_count)) {
    perror(argv[2]);
  } else {
    status = 0;
  }
  nacre_free_output(&output);
  free(words);
  return status;
}
