/* Stored bytes to write: to memory, or to a file that appears whole or not at all. */
#ifndef HE_BASE_OUTPUT_H
#define HE_BASE_OUTPUT_H

#include "base/bytes.h"
#include "base/destination.h"

/* A zeroed one writes to memory. */
typedef struct {
  he_buffer memory; /* the bytes, if there is no path */
  char *name;       /* as it was given, for messages */
  char *path;       /* absolute, and with links resolved */
  char *temporary;  /* a free name beside it */
  bool temporary_exists;
  he_output_mode mode;
  int descriptor;
} he_output;

/* A path that a later chdir cannot redirect. Release it with he_free. */
he_status he_path_absolute(char **out, const char *path, he_error *error);

/* To memory if `path` is NULL. Close it, whether or not this succeeds. Messages name the file. */
he_status he_output_open(he_output *out, const char *path, he_output_mode mode, he_error *error);
he_status he_output_write(he_output *output, const void *bytes, size_t size, he_error *error);
/* Syncs the file and gives it its name. If only the naming fails, any file but a key is kept, and
 * the message says where. */
he_status he_output_commit(he_output *output, he_error *error);
/* Drops whatever was not committed. Accepts a zeroed one. */
void he_output_close(he_output *output);

/* Hands over what was written to memory. */
void he_output_take(he_output *output, void **bytes, size_t *size);

#endif
