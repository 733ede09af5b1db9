/* The evaluator, as the rest of the API sees it. */
#ifndef HE_API_EVALUATOR_H
#define HE_API_EVALUATOR_H

#include "base/random.h"
#include "engine/registry.h"
#include "eval/run.h"

struct he_evaluator {
  he_work work;
  he_counters counters;
  const he_key *key; /* an evaluation key, or NULL */
  he_params params;  /* a copy, so that the scratch can be freed after the key */
  he_machine machine;
  he_observer_fn *observer;
  void *observer_context;
  he_layout layout;
  bool is_seeded;
  he_seed seed;
  uint64_t seeds_drawn;
};

/* Begins a public function: refuses a NULL evaluator, or the call if its test for NULLs fails. */
#define HE_ENTER(ev, ...) \
  do { \
    if (!(ev)) \
      return HE_ERR_ARGUMENT; \
    (ev)->work.progress_from = 0; \
    (ev)->work.progress_width = 1; \
    if (!(__VA_ARGS__)) \
      return HE_FAIL(&(ev)->work.error, HE_ERR_ARGUMENT, "%s was given NULL", __func__); \
  } while (0)

/* A new secret seed. */
he_status he_evaluator_draw(he_evaluator *ev, he_seed *out);
/* Readies ev->machine for a run. It fails if there is no key. */
he_status he_evaluator_ready(he_evaluator *ev);
/* Fails unless the table has ciphertexts of the evaluator's key, and is not the file that a result
 * is to replace. `result_path` may be NULL. Needs: he_evaluator_ready. */
he_status he_evaluator_check_input(he_evaluator *ev, const he_table *table,
                                   const char *result_path);

#endif
