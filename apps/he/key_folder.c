/* The keys are saved in a hidden folder, and one rename of that makes all three appear. If the
 * destination is new, it becomes the destination. Otherwise three symbolic links are made first,
 * which lead nowhere until the rename, and afterwards each key takes the place of its link. */
#include "key_folder.h"

#include "common/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define LINKED_FOLDER ".he-keys-"

static const char *const FILES[KEY_COUNT] = {"secret.key", "eval.key", "public.key"};

static char *inside(app_context *app, const char *folder, const char *name) {
  return app_keep(app,
                  app_format("%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name));
}

static bool exists(const char *path) {
  struct stat entry;
  return lstat(path, &entry) == 0;
}

static bool links_to(const char *path, const char *beginning) {
  char target[64] = "";
  return readlink(path, target, sizeof target - 1) > 0 &&
         strncmp(target, beginning, strlen(beginning)) == 0;
}

static app_status make_folder(app_context *app, key_folder *folder, const char *path) {
  if (mkdir(path, 0777) == 0)
    folder->made.items[folder->made.count++] = path;
  else if (errno != EEXIST)
    return APP_FAIL(app, APP_FAILED, "cannot make the folder %s: %s", path, strerror(errno));
  return APP_OK;
}

/* Where the hidden folder goes. A last slash would hide a file or a broken link of that name. */
static const char *nearest_folder(app_context *app, const key_folder *folder) {
  char *path = app_keep(app, app_format("%s", folder->name));
  for (size_t end = strlen(path); end > 1 && path[end - 1] == '/'; end--)
    path[end - 1] = '\0';
  return exists(path) ? folder->name : dirname(path);
}

app_status key_folder_prepare(app_context *app, key_folder *folder) {
  const char *name = folder->name;
  for (size_t i = 0; i < KEY_COUNT; i++) {
    const char *path = folder->paths[i] = inside(app, name, FILES[i]);
    if (links_to(path, LINKED_FOLDER) && access(path, F_OK) != 0 && errno == ENOENT)
      (void)unlink(path); /* a keygen was killed before its rename */
    if (exists(path))
      return APP_FAIL(app, APP_FAILED,
                      "%s already exists, and a key is never overwritten; choose another folder",
                      path);
  }
  folder->made.items =
      app_keep(app, app_zeroed(strlen(name) + 1 + KEY_COUNT, sizeof(const char *)));
  for (size_t end = 1; name[end]; end++)
    if (name[end] == '/' && name[end + 1] && name[end + 1] != '/')
      APP_TRY(make_folder(app, folder, app_keep(app, app_need(strndup(name, end)))));
  const char *nearest = nearest_folder(app, folder);
  if (access(inside(app, nearest, ""), W_OK | X_OK) != 0)
    return APP_FAIL(app, APP_FAILED, "cannot write in %s: %s", nearest, strerror(errno));
  const char *trial = app_keep(app, app_format("%s.%d", FILES[SECRET], getpid()));
  return app_check(app, he_path_check(app->ev, inside(app, nearest, trial), ""));
}

/* Some file systems refuse this, and by now nothing can be taken back. */
static void sync_folder(const char *path) {
  const int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor >= 0) {
    (void)fsync(descriptor);
    (void)close(descriptor);
  }
}

/* False, with errno, if the keys are still in `hidden`. */
static bool move_through_links(app_context *app, const key_folder *folder, const char *hidden,
                               const char *linked_name) {
  const char *linked = inside(app, folder->name, linked_name);
  size_t links = 0;
  while (links < KEY_COUNT &&
         symlink(inside(app, linked_name, FILES[links]), folder->paths[links]) == 0)
    links++;
  if (links < KEY_COUNT || rename(hidden, linked) != 0) {
    const int reason = errno;
    while (links > 0)
      (void)unlink(folder->paths[--links]);
    errno = reason;
    return false;
  }
  for (size_t i = 0; i < KEY_COUNT; i++)
    if (links_to(folder->paths[i], linked_name) || !exists(folder->paths[i]))
      (void)rename(inside(app, linked, FILES[i]), folder->paths[i]);
  if (rmdir(linked) != 0)
    app_warn(app, "do not delete %s: a key is still in it", linked);
  return true;
}

app_status key_folder_save(app_context *app, key_folder *folder, he_key *const keys[KEY_COUNT]) {
  const char *nearest = nearest_folder(app, folder),
             *fingerprint = he_key_fingerprint(keys[SECRET]);
  const char *hidden =
      inside(app, nearest, app_keep(app, app_format(".he-%.16s.tmp", fingerprint)));
  APP_TRY(make_folder(app, folder, hidden));
  for (size_t i = 0; i < KEY_COUNT; i++) {
    const char *path = inside(app, hidden, FILES[i]);
    APP_TRY(app_check_about(app, he_key_save(app->ev, path, keys[i]), folder->paths[i]));
    folder->made.items[folder->made.count++] = path;
    APP_TRY(app_check(app, app_interrupted() ? HE_ERR_CANCELLED : HE_OK));
  }
  folder->made.count = 0;
  const char *linked_name = app_keep(app, app_format(LINKED_FOLDER "%.16s", fingerprint));
  if (nearest == folder->name ? !move_through_links(app, folder, hidden, linked_name)
                              : rename(hidden, folder->name) != 0)
    return APP_FAIL(app, APP_FAILED, "cannot put the keys in %s: %s; they are kept in %s",
                    folder->name, strerror(errno), hidden);
  sync_folder(nearest);
  return APP_OK;
}

void key_folder_close(key_folder *folder) {
  while (folder->made.count > 0)
    (void)remove(folder->made.items[--folder->made.count]);
}
