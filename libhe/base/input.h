/* Stored bytes to read from: a file, or memory. Threads may share one. */
#ifndef HE_BASE_INPUT_H
#define HE_BASE_INPUT_H

#include "base/error.h"

typedef struct {
  const uint8_t *memory; /* borrowed; NULL for a file */
  uint64_t size;
  bool is_file;
  int descriptor;
} he_input;

/* Moves a new descriptor off 0 to 2, where the application's own reads and messages would reach
 * the file. Negative, with errno, if it was or if this fails. */
int he_descriptor_lift(int descriptor);

/* Messages here do not name the file: the caller does. */
he_status he_input_open(he_input *out, const char *path, he_error *error);
/* A file that is open already. */
he_status he_input_share(he_input *out, int descriptor, he_error *error);
he_input he_input_of_memory(const void *bytes, size_t size);
/* Accepts a zeroed one. */
void he_input_close(he_input *input);
he_status he_input_read(const he_input *input, void *out, size_t size, uint64_t offset,
                        he_error *error);
/* Whether `path` leads to this very file. */
bool he_input_is_at(const he_input *input, const char *path);

#endif
