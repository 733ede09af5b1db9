/* The files that commands name, and the checks that come before any long work. */
#ifndef APPS_COMMON_FILES_H
#define APPS_COMMON_FILES_H

#include "common/app.h"

bool app_is_regular_file(const char *path);

/* Refuses an output that is one of the inputs, under any name. An input may be NULL. */
app_status app_check_apart(app_context *app, const char *path, const char *const *inputs,
                           size_t count);
/* The same, and refuses a place where ciphertexts could not be saved. */
app_status app_check_output(app_context *app, const char *path, const char *const *inputs,
                            size_t count);

/* Refuses an output that is the checkpoint's folder or one of its chunks, now or once the job has
 * made them. `checkpoint` may be NULL. */
app_status app_check_checkpoint(app_context *app, const char *path, const char *checkpoint);

typedef enum { APP_TO_ENCRYPT, APP_TO_COMPUTE, APP_TO_DECRYPT } app_key_use;

/* Loads a key, or says why one of its kind will not do. It warns if the preset is insecure. */
app_status app_load_key(app_context *app, he_key **out, const char *path, app_key_use use);
/* Loads ciphertexts. If `key` is not NULL, they must belong to it. */
app_status app_load_table(app_context *app, he_table **out, const char *path, const he_key *key,
                          const char *key_path);
app_status app_check_owner(app_context *app, const he_table *table, const char *path,
                           const he_key *key, const char *key_path);
/* "a secret key", "a file of ciphertexts" and so on. */
const char *app_kind_text(he_kind kind);

/* A whole file, or standard input for "-", with a zero after it. The caller frees it. */
app_status app_read_file(app_context *app, char **bytes, size_t *size, const char *path,
                         size_t limit_bytes);

#endif
