#include "api/evaluator.h"

#include <omp.h>

#include "api/key.h"
#include "base/endian.h"
#include "base/memory.h"
#include "table/table.h"

enum { MAX_THREADS = 1024 };

const char *he_version(void) {
  return HE_VERSION;
}

static unsigned default_threads(void) {
  return (unsigned)HE_MIN(omp_get_max_threads(), MAX_THREADS);
}

he_evaluator *he_evaluator_new(void) {
  he_evaluator *ev = he_alloc(1, sizeof *ev);
  if (!ev)
    return NULL;
  ev->work = he_work_default();
  ev->work.threads = default_threads();
  ev->machine = (he_machine){.params = &ev->params, .work = &ev->work, .counters = &ev->counters};
  return ev;
}

void he_evaluator_free(he_evaluator *ev) {
  if (ev)
    he_machine_release(&ev->machine);
  he_free_secret(ev, sizeof *ev);
}

he_status he_evaluator_set_key(he_evaluator *ev, const he_key *eval_key) {
  HE_ENTER(ev, eval_key);
  if (eval_key->kind == HE_SECRET_KEY)
    return HE_FAIL(&ev->work.error, HE_ERR_KEY,
                   "this is a secret key, which must never reach the side that computes: give it "
                   "the evaluation key");
  const void *opened;
  HE_TRY(he_key_open(&opened, eval_key, HE_EVAL_KEY, &ev->work));
  he_machine_release(&ev->machine);
  ev->key = eval_key;
  ev->params = eval_key->params;
  ev->machine.key = opened;
  return HE_OK;
}

he_status he_evaluator_set_threads(he_evaluator *ev, unsigned threads) {
  HE_ENTER(ev, true);
  if (threads > MAX_THREADS)
    return HE_FAIL(&ev->work.error, HE_ERR_LIMIT, "%u threads are more than the limit of %d",
                   threads, MAX_THREADS);
  ev->work.threads = threads ? threads : default_threads();
  return HE_OK;
}

he_status he_evaluator_set_threshold(he_evaluator *ev, const he_params *params, double bits) {
  HE_ENTER(ev, true);
  if (params)
    HE_TRY(he_threshold_check(params, bits, &ev->work.error));
  ev->work.threshold.bits = params ? bits : 0;
  return HE_OK;
}

unsigned he_evaluator_threads(const he_evaluator *ev) {
  return ev ? ev->work.threads : 0;
}

void he_evaluator_set_portable(he_evaluator *ev, bool portable) {
  if (ev)
    ev->work.portable = portable;
}

void he_evaluator_seed_insecure(he_evaluator *ev, uint64_t seed) {
  if (!ev)
    return;
  ev->is_seeded = true;
  ev->seeds_drawn = 0;
  he_store_u64(ev->seed.bytes, seed);
}

he_status he_evaluator_set_layout(he_evaluator *ev, he_layout layout) {
  HE_ENTER(ev, true);
  if ((unsigned)layout > HE_LAYOUT_PACKED)
    return HE_FAIL(&ev->work.error, HE_ERR_ARGUMENT,
                   "a layout to encrypt in is automatic, compact or packed");
  ev->layout = layout;
  return HE_OK;
}

void he_evaluator_set_progress(he_evaluator *ev, he_progress_fn *progress, void *context) {
  if (!ev)
    return;
  ev->work.progress = progress;
  ev->work.progress_context = context;
}

void he_evaluator_set_observer(he_evaluator *ev, he_observer_fn *observer, void *context) {
  if (!ev)
    return;
  ev->observer = observer;
  ev->observer_context = context;
}

const char *he_message(const he_evaluator *ev) {
  return ev ? ev->work.error.message : "the evaluator is NULL";
}

bool he_message_span(const he_evaluator *ev, size_t *begin, size_t *end) {
  if (!ev || !begin || !end || !ev->work.error.has_span)
    return false;
  *begin = ev->work.error.begin;
  *end = ev->work.error.end;
  return true;
}

double he_evaluator_figure(const he_evaluator *ev, he_figure figure) {
  return ev && (unsigned)figure < HE_FIGURES ? ev->counters.figures[figure] : 0;
}

void he_evaluator_reset(he_evaluator *ev) {
  if (ev)
    ev->counters = (he_counters){0};
}

he_status he_evaluator_draw(he_evaluator *ev, he_seed *out) {
  return ev->is_seeded ? he_seed_derive(out, &ev->seed, 0, ev->seeds_drawn++, &ev->work.error)
                       : he_seed_draw(out, &ev->work.error);
}

he_status he_evaluator_ready(he_evaluator *ev) {
  if (!ev->key)
    return HE_FAIL(&ev->work.error, HE_ERR_KEY,
                   "the evaluator has no evaluation key: call he_evaluator_set_key");
  const void *opened;
  he_seed salt;
  HE_TRY(he_key_open(&opened, ev->key, HE_EVAL_KEY, &ev->work));
  HE_TRY(he_evaluator_draw(ev, &salt));
  if (opened != ev->machine.key)
    he_machine_release(&ev->machine);
  ev->machine.key = opened;
  ev->machine.salt = he_load_u64(salt.bytes);
  ev->machine.affordable_bytes = 0;
  ev->machine.fits_threads = true;
  ev->machine.watch = NULL;
  return HE_OK;
}

he_status he_evaluator_check_input(he_evaluator *ev, const he_table *table,
                                   const char *result_path) {
  he_error *error = &ev->work.error;
  HE_TRY(he_table_check_real(table, error));
  HE_TRY(he_key_check_owns(ev->key, he_table_keyed(table), error));
  if (result_path && he_input_is_at(&table->input, result_path))
    return HE_FAIL(error, HE_ERR_IO, "%.400s: it is an input, and is not overwritten", result_path);
  return HE_OK;
}
