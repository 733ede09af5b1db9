/* What a new file may replace. */
#ifndef HE_BASE_DESTINATION_H
#define HE_BASE_DESTINATION_H

#include "base/digest.h"
#include "base/input.h"

/* The start of every file of ours: magic number, version, kind. */
#define HE_MAGIC "\x89libhe\r\n"
enum { HE_MAGIC_BYTES = 8, HE_PREAMBLE_BYTES = 16 };
enum { HE_KIND_CHUNK = 5 }; /* after he_kind: a job's finished chunk */

typedef struct {
  /* Knows a file of the same kind, which is replaced, as an empty one is. NULL for a key, which
   * replaces nothing. */
  bool (*is_same_kind)(const he_input *old, he_span heading);
  he_span heading;  /* borrowed */
  const char *kind; /* completes "it is not ..." */
  bool is_private;  /* only its owner may read it */
} he_output_mode;

/* For ciphertexts, for a key, and for a secret key. */
extern const he_output_mode HE_REPLACE, HE_CREATE, HE_CREATE_PRIVATE;
/* For a kind of file that begins with `heading`. */
he_output_mode he_output_mode_of_heading(he_span heading, bool is_private);
/* For these very bytes: a file of ours by its kind, and any other by its first line. */
he_output_mode he_output_mode_for(const void *bytes, size_t size);

/* Whether what is at `path`, if anything, may be replaced. Messages do not name the file. */
he_status he_destination_check(const char *path, he_output_mode mode, he_error *error);
/* Whether the system will let a file be renamed onto `path`, which lies in `folder`, as far as that
 * can be told without trying. */
he_status he_destination_check_rename(const char *path, const char *folder, he_error *error);

#endif
