/* Public weights, and their sums along the rows of a table. */
#include "job/weighing.h"

#include "api/evaluator.h"
#include "base/memory.h"

he_status he_weights_new(he_evaluator *ev, he_weights **out, unsigned places) {
  HE_ENTER(ev, out);
  HE_TRY(he_places_check(places, &ev->work.error));
  he_weights *weights = he_alloc(1, sizeof *weights);
  if (!weights)
    return HE_FAIL_MEMORY(&ev->work.error);
  he_weights_init(weights, places);
  *out = weights;
  return HE_OK;
}

void he_weights_free(he_weights *weights) {
  if (weights)
    he_weights_clear(weights);
  he_free(weights);
}

he_status he_weights_add(he_evaluator *ev, he_weights *weights, uint64_t first_bit, unsigned bits,
                         const mpz_t weight) {
  HE_ENTER(ev, weights && weight);
  he_error *error = &ev->work.error;
  if (bits == 0 || first_bit < weights->end_bit)
    return HE_FAIL(error, HE_ERR_ARGUMENT,
                   "a weight needs at least one bit, above those of the weights before it");
  if (bits > HE_MAX_WEIGHED_BITS || first_bit > UINT32_MAX - bits ||
      mpz_sizeinbase(weight, 2) > HE_MAX_WEIGHT_BITS)
    return HE_FAIL(error, HE_ERR_LIMIT,
                   "a weight has at most %d bits, and weighs at most %d of a row's first 2^32",
                   HE_MAX_WEIGHT_BITS, HE_MAX_WEIGHED_BITS);
  he_weights_append(weights, first_bit, bits, weight);
  return he_buffer_status(&weights->terms, error);
}

static he_status check_sums(he_evaluator *ev, const he_weighted_sum *sums, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (!sums[i].name || !sums[i].weights)
      return HE_FAIL(&ev->work.error, HE_ERR_ARGUMENT, "a sum needs a name and weights");
  return count ? HE_OK : HE_FAIL(&ev->work.error, HE_ERR_ARGUMENT, "there is no sum to compute");
}

he_status he_table_weigh(he_evaluator *ev, he_table **out, const char *path, const char *checkpoint,
                         const he_table *table, const he_weighted_sum *sums, size_t count) {
  HE_ENTER(ev, table && sums);
  he_error *error = &ev->work.error;
  HE_TRY(check_sums(ev, sums, count));
  HE_TRY(he_evaluator_ready(ev));
  HE_TRY(he_evaluator_check_input(ev, table, path));
  he_weighing weighing;
  he_writer writer = {0};
  he_status status = he_weighing_init(&weighing, table, sums, count, error);
  if (status == HE_OK)
    status = he_writer_open(&writer, path, error);
  if (status == HE_OK)
    status = he_weighing_run(&weighing, &writer, checkpoint, &ev->machine);
  if (status == HE_OK)
    status = he_writer_finish(&writer, out, error);
  he_writer_close(&writer);
  he_weighing_clear(&weighing);
  return status;
}

he_status he_table_weigh_cost(he_evaluator *ev, he_cost **out, const he_table *table,
                              const he_weighted_sum *sums, size_t count) {
  HE_ENTER(ev, out && table && sums);
  HE_TRY(check_sums(ev, sums, count));
  he_weighing weighing;
  he_status status = he_weighing_init(&weighing, table, sums, count, &ev->work.error);
  if (status == HE_OK)
    status = he_weighing_estimate(out, &weighing, &ev->work);
  he_weighing_clear(&weighing);
  return status;
}
