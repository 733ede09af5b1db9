#include "suite/suite.h"

#include "api/evaluator.h"
#include "api/key.h"

typedef struct kept_keys {
  suite_keys keys;
  struct kept_keys *next;
} kept_keys;

/* The library would leave this to the first use, which is being timed. */
static bool expand(bench_session *bench, suite_keys *keys) {
  he_evaluator *ev = keys->ev;
  return suite_ok(bench, ev,
                  he_key_open(&keys->opened_secret, keys->secret, HE_SECRET_KEY, &ev->work)) &&
         suite_ok(bench, ev, he_key_open(&keys->opened_eval, keys->eval, HE_EVAL_KEY, &ev->work));
}

bool suite_keys_make(bench_session *bench, suite_keys *out, const char *preset, unsigned slots,
                     unsigned threads) {
  he_evaluator *ev = app_need(he_evaluator_new());
  *out = (suite_keys){.ev = ev};
  he_evaluator_set_portable(ev, bench->options.portable);
  if (!suite_ok(bench, ev, he_evaluator_set_threads(ev, threads)) ||
      !suite_ok(bench, ev, he_params_preset(ev, &out->params, preset, slots)))
    return false;
  const double start = app_seconds();
  const bool ok = suite_ok(bench, ev, he_keygen(ev, &out->secret, NULL, &out->eval, out->params)) &&
                  suite_ok(bench, ev, he_evaluator_set_key(ev, out->eval)) && expand(bench, out);
  out->keygen_seconds = app_seconds() - start;
  return ok;
}

void suite_keys_release(suite_keys *keys) {
  he_evaluator_free(keys->ev);
  he_key_free(keys->secret);
  he_key_free(keys->eval);
  he_params_free(keys->params);
  *keys = (suite_keys){0};
}

const char *suite_kernel_name(const suite_keys *keys) {
  return keys->params->server->kernel_name(keys->opened_eval);
}

static void release_kept(void *first) {
  for (kept_keys *kept = first, *next = NULL; kept; kept = next) {
    next = kept->next;
    suite_keys_release(&kept->keys);
    free(kept);
  }
}

void suite_forget_keys(bench_session *bench) {
  release_kept(bench->shared);
  bench->shared = NULL;
}

const suite_keys *suite_keys_of(bench_session *bench, const char *preset) {
  for (kept_keys *kept = bench->shared; kept; kept = kept->next)
    if (strcmp(he_params_name(kept->keys.params), preset) == 0)
      return &kept->keys;
  bench_progress(bench, "making keys for %s", preset);
  kept_keys *kept = app_zeroed(1, sizeof *kept);
  if (!suite_keys_make(bench, &kept->keys, preset, 1, bench->options.threads)) {
    release_kept(kept);
    return NULL;
  }
  kept->next = bench->shared;
  bench->shared = kept;
  bench->release_shared = release_kept;
  return &kept->keys;
}
