#include "commands.h"
#include "common/progress.h"
#include "key_folder.h"
#include "parameters.h"

#include <math.h>

static const char *const JSON_KEYS[KEY_COUNT] = {"secret_key", "eval_key", "public_key"};

typedef struct {
  parameter_options numbers;
  uint64_t slots;
  key_folder folder;
  he_params *params;
  he_key *keys[KEY_COUNT];
  double seconds;
} key_set;

static app_status read_options(app_context *app, key_set *set, int argc, char **argv) {
  const app_option options[] = {
      {"preset", "P", "the parameter set (default: " KEYGEN_PRESET ")",
       .text = &set->numbers.preset},
      NUMBER_OPTIONS(&set->numbers),
      {"slots", "N", "pack N rows into each ciphertext (integer presets)", .number = &set->slots,
       .least = 1, .most = MAX_SLOTS},
      {"out", "DIR", "the folder for the keys", .text = &set->folder.name, .required = true},
      {0}};
  const app_command command = {
      "he keygen", "[OPTION]... --out DIR",
      "Makes DIR/secret.key, which decrypts and must stay with you; DIR/public.key, which\n"
      "lets others encrypt; and DIR/eval.key, for the server. It never overwrites a key.",
      options, true};
  APP_TRY(app_parse(app, &command, argc, argv));
  if (!*set->folder.name)
    return APP_FAIL(app, APP_MISTAKE, "--out needs the name of a folder");
  return app_expect_operands(app, &command, 0);
}

static app_status make_and_save(app_context *app, key_set *set) {
  const double began = app_seconds();
  app_step_begin(app, "making keys");
  APP_TRY(app_check(app, he_keygen(app->ev, &set->keys[SECRET], &set->keys[PUBLIC],
                                   &set->keys[EVAL], set->params)));
  set->seconds = app_seconds() - began;
  APP_TRY(key_folder_save(app, &set->folder, set->keys));
  app_step_end(app);
  return APP_OK;
}

static void report(app_context *app, const key_set *set) {
  for (size_t i = 0; i < KEY_COUNT; i++)
    app_note(app, "wrote %s (%s)", set->folder.paths[i],
             app_size((double)he_params_key_bytes(set->params, he_key_kind(set->keys[i]))).text);
  if (!app->json)
    return;
  json_t *object = app_json_preset(set->params);
  app_json_set(object, "slots", json_integer(he_params_slots(set->params)));
  app_json_set(object, "fingerprint", app_json_text(he_key_fingerprint(set->keys[SECRET])));
  for (size_t i = 0; i < KEY_COUNT; i++)
    app_json_set(object, JSON_KEYS[i], app_json_text(set->folder.paths[i]));
  app_json_set(object, "keygen_seconds", json_real(round(set->seconds * 1e9) / 1e9));
  app_json_print(object);
}

static app_status generate(app_context *app, key_set *set, int argc, char **argv) {
  APP_TRY(read_options(app, set, argc, argv));
  APP_TRY(parameters_choose(app, &set->params, &set->numbers, KEYGEN_PRESET, (unsigned)set->slots));
  APP_TRY(key_folder_prepare(app, &set->folder));
  app_warn_if_insecure(app, set->params);
  APP_TRY(make_and_save(app, set));
  report(app, set);
  return APP_OK;
}

app_status keygen_command(app_context *app, int argc, char **argv) {
  key_set set = {.folder.name = "", .slots = 1};
  const app_status status = generate(app, &set, argc, argv);
  key_folder_close(&set.folder);
  for (size_t i = 0; i < KEY_COUNT; i++)
    he_key_free(set.keys[i]);
  he_params_free(set.params);
  return status;
}
