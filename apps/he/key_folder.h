/* The folder that `he keygen` fills. Wherever the process is killed, all three keys can be read
 * there or none can. */
#ifndef APPS_HE_KEY_FOLDER_H
#define APPS_HE_KEY_FOLDER_H

#include "common/app.h"

enum { SECRET, EVAL, PUBLIC, KEY_COUNT };

typedef struct {
  const char *name; /* not empty */
  const char *paths[KEY_COUNT];
  app_words made; /* the folders and files to take back on failure */
} key_folder;

/* Makes the folders above it, and refuses one that has a key or could not keep a secret. */
app_status key_folder_prepare(app_context *app, key_folder *folder);
app_status key_folder_save(app_context *app, key_folder *folder, he_key *const keys[KEY_COUNT]);
/* Takes back what a failure left. Accepts one that was never prepared. */
void key_folder_close(key_folder *folder);

#endif
