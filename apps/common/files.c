#include "common/files.h"

#include "common/progress.h"
#include "common/report.h"

#include <errno.h>
#include <fnmatch.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *app_kind_text(he_kind kind) {
  switch (kind) {
  case HE_SECRET_KEY:
    return "a secret key";
  case HE_PUBLIC_KEY:
    return "a public key";
  case HE_EVAL_KEY:
    return "an evaluation key";
  default:
    return "a file of ciphertexts";
  }
}

bool app_is_regular_file(const char *path) {
  struct stat file;
  return stat(path, &file) == 0 && S_ISREG(file.st_mode);
}

static bool is_file(const char *path, const struct stat *file) {
  struct stat other;
  const int found = strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &other) : stat(path, &other);
  return found == 0 && other.st_dev == file->st_dev && other.st_ino == file->st_ino;
}

app_status app_check_apart(app_context *app, const char *path, const char *const *inputs,
                           size_t count) {
  if (!*path || path[strlen(path) - 1] == '/' || strcmp(path, "-") == 0)
    return APP_FAIL(app, APP_MISTAKE, "the output needs the name of a file, not '%s'", path);
  struct stat file;
  for (size_t i = 0; i < count; i++)
    if (inputs[i] && stat(path, &file) == 0 && is_file(inputs[i], &file))
      return APP_FAIL(app, APP_FAILED,
                      "writing %s would overwrite the input %s; choose another name", path,
                      inputs[i]);
  return APP_OK;
}

app_status app_check_output(app_context *app, const char *path, const char *const *inputs,
                            size_t count) {
  APP_TRY(app_check_apart(app, path, inputs, count));
  return app_check(app, he_path_check(app->ev, path, NULL));
}

/* The absolute path of a file that need not exist, or NULL if its folder does not. */
static char *resolved(const char *path) {
  char *whole = realpath(path, NULL);
  if (whole)
    return whole;
  char *for_folder = app_format("%s", path), *for_name = app_format("%s", path);
  char *folder = realpath(dirname(for_folder), NULL);
  whole = folder ? app_format("%s/%s", folder, basename(for_name)) : NULL;
  free(folder);
  free(for_folder);
  free(for_name);
  return whole;
}

app_status app_check_checkpoint(app_context *app, const char *path, const char *checkpoint) {
  if (!checkpoint)
    return APP_OK;
  const char *file = app_keep(app, resolved(path)), *folder = app_keep(app, resolved(checkpoint));
  if (!file || !folder || strncmp(file, folder, strlen(folder)) != 0)
    return APP_OK;
  const char *rest = file + strlen(folder);
  if (*rest && fnmatch("/chunk-[0-9]*.he", rest, FNM_PATHNAME) != 0)
    return APP_OK;
  return APP_FAIL(app, APP_FAILED,
                  "writing %s would overwrite the checkpoint %s; choose another name", path,
                  checkpoint);
}

/* NULL if a file of this kind will do. */
static const char *objection(he_kind kind, app_key_use use) {
  if (use == APP_TO_ENCRYPT)
    return kind == HE_SECRET_KEY || kind == HE_PUBLIC_KEY
               ? NULL
               : "encrypting takes secret.key or public.key";
  if (use == APP_TO_DECRYPT)
    return kind == HE_SECRET_KEY ? NULL : "only secret.key decrypts";
  if (kind == HE_SECRET_KEY)
    return "a server that holds it can read all the data, so keep it with its owner and compute "
           "with eval.key";
  return kind == HE_EVAL_KEY ? NULL : "computing takes eval.key";
}

app_status app_load_key(app_context *app, he_key **out, const char *path, app_key_use use) {
  he_kind kind = HE_CIPHERTEXTS;
  APP_TRY(app_check_file(app, he_file_kind(app->ev, &kind, path), path));
  if (objection(kind, use))
    return APP_FAIL(app, APP_FAILED, "%s is %s: %s", path, app_kind_text(kind),
                    objection(kind, use));
  app_step_begin(app, "loading the key");
  const he_status loaded = he_key_load(app->ev, out, path);
  app_step_end(app);
  APP_TRY(app_check_file(app, loaded, path));
  app_warn_if_insecure(app, he_key_params(*out));
  return APP_OK;
}

app_status app_load_table(app_context *app, he_table **out, const char *path, const he_key *key,
                          const char *key_path) {
  app_step_begin(app, "checking a file");
  const he_status loaded = he_table_load(app->ev, out, path);
  app_step_end(app);
  APP_TRY(app_check_file(app, loaded, path));
  return key ? app_check_owner(app, *out, path, key, key_path) : APP_OK;
}

app_status app_check_owner(app_context *app, const he_table *table, const char *path,
                           const he_key *key, const char *key_path) {
  if (strcmp(he_table_fingerprint(table), he_key_fingerprint(key)) != 0)
    return APP_FAIL(app, APP_FAILED, "wrong key: %s is encrypted under key %s, but %s is %s", path,
                    he_table_fingerprint(table), key_path, he_key_fingerprint(key));
  return APP_OK;
}

app_status app_read_file(app_context *app, char **bytes, size_t *size, const char *path,
                         size_t limit_bytes) {
  FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
  if (!file)
    return APP_FAIL(app, APP_FAILED, "cannot read %s: %s", path, strerror(errno));
  struct stat status;
  bool too_long = fstat(fileno(file), &status) == 0 && (uint64_t)status.st_size > limit_bytes;
  char *text = app_zeroed(1, 1);
  size_t used = 0;
  while (!too_long && !feof(file) && !ferror(file)) {
    const size_t wanted = used + BUFSIZ < limit_bytes - used ? used + BUFSIZ : limit_bytes - used;
    text = app_resize(text, used + wanted + 2, 1);
    used += fread(text + used, 1, wanted + 1, file);
    too_long = used > limit_bytes;
  }
  const int reason = ferror(file) ? errno : 0;
  if (file != stdin)
    (void)fclose(file);
  if (reason || too_long) {
    free(text);
    return reason ? APP_FAIL(app, APP_FAILED, "cannot read %s: %s", path, strerror(reason))
                  : APP_FAIL(app, APP_MISTAKE, "%s is larger than the limit of %zu MiB", path,
                             limit_bytes >> 20);
  }
  text[used] = '\0';
  *bytes = text;
  *size = used;
  return APP_OK;
}
