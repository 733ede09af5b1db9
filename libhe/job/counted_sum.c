#include "job/counted_sum.h"

#include <string.h>

static const uint32_t NO_CLASS = UINT32_MAX;

void he_counted_sums_clear(he_counted_sums *sums) {
  for (size_t i = 0; i < sums->sum_count; i++) {
    he_linear_form_free(sums->sums[i].columns);
    he_linear_form_free(sums->sums[i].singles);
  }
  he_free(sums->sums);
  he_free(sums->class_of);
}

const he_counted_sum *he_counted_sum_of_table(const he_counted_sums *sums, size_t table,
                                              size_t result) {
  if (!sums->class_of || sums->class_of[table] >= sums->class_count)
    return NULL;
  const he_counted_sum *sum = &sums->sums[sums->class_of[table] * sums->result_count + result];
  return sum->columns ? sum : NULL;
}

/* The bit of every stored value of the type, or -1 if they differ in it. NA is stored as 0. */
static int fixed_bit(const he_type *type, size_t bit) {
  mpz_t low, high;
  mpz_inits(low, high, NULL);
  mpz_fdiv_q_2exp(low, type->low, bit);
  mpz_fdiv_q_2exp(high, type->high, bit);
  const bool is_fixed = mpz_cmp(low, high) == 0 && (!type->nullable || mpz_sgn(low) == 0);
  const int fixed = is_fixed ? mpz_odd_p(low) : -1;
  mpz_clears(low, high, NULL);
  return fixed;
}

/* A sign that stands for several pooled bits is counted once, with the sum of their weights. */
static bool add_column_bit(he_counted_sum *sum, he_stored_column stored, const he_type *pooled,
                           he_weighted_bit term) {
  const he_type *type = &stored.column->type;
  const uint32_t bit = he_stored_bit_of(type, pooled, term.bit);
  const int fixed = bit == HE_ABSENT ? 0 : bit == he_type_bits(type) ? -1 : fixed_bit(type, bit);
  if (fixed == 1)
    mpz_add(sum->columns->constant, sum->columns->constant, term.weight);
  if (fixed >= 0)
    return true;
  const bool is_alike = sum->columns->count == 0 || sum->packing == stored.summary->packing;
  sum->packing = is_alike ? stored.summary->packing : HE_PACKED_WHOLE;
  return he_linear_form_add(sum->columns, term.input, bit, term.weight);
}

/* The ports follow the stored bits, and no tally can count them. */
static bool reads_a_port(const he_linear_form *form, const he_job_inputs *inputs) {
  size_t wires = 0;
  for (size_t i = 0; i < inputs->input_count; i++)
    wires += he_job_input_bits(&inputs->inputs[i]);
  return form->terms[form->count - 1].bit >= wires;
}

static bool restate(he_counted_sum *sum, const he_linear_form *form, const he_job_inputs *inputs,
                    size_t table) {
  sum->columns = he_linear_form_new();
  sum->singles = he_linear_form_new();
  bool good = sum->columns && sum->singles;
  if (good) {
    mpz_set(sum->columns->constant, form->constant);
    sum->columns->wires = form->wires;
    sum->columns->is_wiring = form->is_wiring;
  }
  uint32_t input = 0, first_wire = 0;
  for (size_t i = 0; good && i < form->count; i++) {
    he_weighted_bit term = form->terms[i];
    while (term.bit >= first_wire + he_job_input_bits(&inputs->inputs[input]))
      first_wire += he_job_input_bits(&inputs->inputs[input++]);
    term.input = input;
    term.bit -= first_wire;
    good = inputs->inputs[input].cells
               ? he_linear_form_add(sum->singles, term.input, term.bit, term.weight)
               : add_column_bit(sum, he_job_inputs_column(inputs, table, input),
                                &inputs->inputs[input].type, term);
  }
  return good;
}

static he_status add_class(he_counted_sums *sums, const he_job_inputs *inputs,
                           const he_lowered *rows, const he_params *params, size_t table) {
  size_t capacity = sums->sum_count;
  if (!he_reserve(&sums->sums, &capacity, sums->sum_count + rows->result_count, sizeof *sums->sums))
    return HE_ERR_MEMORY;
  for (size_t r = 0; r < rows->result_count; r++) {
    he_counted_sum *sum = &sums->sums[sums->sum_count++];
    *sum = (he_counted_sum){.table_class = (uint32_t)sums->class_count};
    const he_linear_form *form = rows->results[r].linear;
    if (form && !reads_a_port(form, inputs) && !restate(sum, form, inputs, table))
      return HE_ERR_MEMORY;
    if (!params->tally[sum->packing].bits) {
      he_linear_form_free(sum->columns);
      sum->columns = NULL;
    }
  }
  sums->class_of[table] = (uint32_t)sums->class_count++;
  return HE_OK;
}

static bool are_of_one_class(const he_job_inputs *inputs, size_t a, size_t b) {
  for (size_t i = 0; i < inputs->input_count; i++) {
    const he_stored_column x = he_job_inputs_column(inputs, a, i),
                           y = he_job_inputs_column(inputs, b, i);
    if (x.column && (x.summary->packing != y.summary->packing || x.column->bits != y.column->bits ||
                     strcmp(x.column->type_text, y.column->type_text) != 0))
      return false;
  }
  return true;
}

/* The first runs of the inputs so far. Two are the same if one was copied from the other, or both
 * were encrypted from one seed. Their noise is then the same, and a tally needs it independent. */
typedef struct {
  uint64_t *ids;
  size_t count, capacity;
  he_index index;
  uint64_t wanted;
  bool failed;
} run_set;

static bool is_wanted(const void *context, uint32_t item) {
  const run_set *set = context;
  return set->ids[item] == set->wanted;
}

/* True if it was there already. */
static bool add_run(run_set *set, uint64_t id) {
  const uint32_t hash = he_index_hash(0, &id, sizeof id);
  set->wanted = id;
  if (id == 0 || set->failed || he_index_find(&set->index, hash, is_wanted, set) != HE_ABSENT)
    return id != 0;
  set->failed = !he_reserve(&set->ids, &set->capacity, set->count + 1, sizeof id) ||
                !he_index_add(&set->index, hash, (uint32_t)set->count);
  if (!set->failed)
    set->ids[set->count++] = id;
  return false;
}

static bool repeats_a_run(run_set *seen, const he_job_inputs *inputs, size_t table) {
  bool repeats = false;
  for (size_t i = 0; i < inputs->input_count; i++) {
    const he_column_summary *summary = he_job_inputs_column(inputs, table, i).summary;
    repeats = (summary && add_run(seen, summary->first_run)) || repeats;
  }
  return repeats;
}

static uint32_t find_class(const he_counted_sums *sums, const he_job_inputs *inputs, size_t table) {
  /* Classes are numbered in order, so each is tried at its first table alone. */
  for (uint32_t t = 0, next = 0; t < table; t++)
    if (sums->class_of[t] == next && (next++, are_of_one_class(inputs, t, table)))
      return sums->class_of[t];
  return NO_CLASS;
}

he_status he_counted_sums_init(he_counted_sums *out, const he_job_inputs *inputs,
                               const he_lowered *rows, const he_params *params, he_error *error) {
  *out = (he_counted_sums){.result_count = rows->result_count};
  if (!he_params_have_tallies(params) || rows->results[0].fold == HE_FOLD_NONE)
    return HE_OK;
  out->class_of = he_alloc(inputs->pool.stacked_count, sizeof *out->class_of);
  if (!out->class_of)
    return HE_FAIL_MEMORY(error);
  run_set seen = {0};
  for (size_t i = 0; i < inputs->input_count; i++)
    if (inputs->inputs[i].cells)
      (void)add_run(&seen, he_bits_id(&inputs->inputs[i].cells->bits, params));
  for (size_t t = 0; t < inputs->pool.stacked_count && !seen.failed; t++) {
    const bool repeats = repeats_a_run(&seen, inputs, t);
    out->class_of[t] = repeats ? NO_CLASS : find_class(out, inputs, t);
    if (!repeats && out->class_of[t] == NO_CLASS)
      seen.failed = add_class(out, inputs, rows, params, t) != HE_OK;
  }
  he_free(seen.ids);
  he_free(seen.index.slots);
  return seen.failed ? HE_FAIL_MEMORY(error) : HE_OK;
}
