#include "job/bit_counts.h"

#include "arith/weighted_terms.h"
#include "base/verify.h"

/* How many ciphertexts hold each bit. */
static uint32_t copies_for(uint32_t rows) {
  return rows < HE_LEAST_TALLIED_ROWS ? rows : 1;
}

size_t he_bit_counts_size(const he_counted_sum *sum, uint32_t rows) {
  return sum->columns->count * copies_for(rows);
}

/* Each bit has `each` terms, which together hold out->rows rows. */
static he_status add_terms(he_bit_counts *out, he_tally_term *terms, size_t each,
                           he_machine *machine) {
  const size_t count = he_bit_counts_size(out->sum, out->rows),
               span = out->rows < HE_LEAST_TALLIED_ROWS ? 1 : each;
  HE_VERIFY(out->rows >> machine->params->tally[out->sum->packing].bits == 0);
  he_tally *tallies = he_alloc(count, sizeof *tallies);
  if (!tallies)
    return HE_FAIL_MEMORY(&machine->work->error);
  for (size_t i = 0; i < count; i++)
    tallies[i] = (he_tally){out->sum->packing, 0, terms + i * span, span};
  const he_status status = he_machine_tally(machine, &out->tallies, tallies, count);
  he_free(tallies);
  return status;
}

he_status he_bit_counts_of_rows(he_bit_counts *out, const he_counted_sum *sum, he_tally_term *terms,
                                uint32_t rows, he_machine *machine) {
  *out = (he_bit_counts){.sum = sum, .rows = rows};
  return add_terms(out, terms, rows, machine);
}

bool he_bit_counts_have_room(const he_bit_counts *counts, const he_bit_counts *added,
                             const he_params *params) {
  return counts->rows == 0 ||
         (counts->sum == added->sum &&
          (counts->rows + added->rows) >> params->tally[added->sum->packing].bits == 0);
}

static he_tally_term *list_copies(he_tally_term *next, const he_bit_counts *counts, size_t bit) {
  const uint32_t copies = copies_for(counts->rows);
  for (uint32_t i = 0; i < copies; i++)
    *next++ = (he_tally_term){&counts->tallies.bits.packed, (uint32_t)bit * copies + i, 1};
  return next;
}

he_status he_bit_counts_add(he_bit_counts *counts, const he_bit_counts *added,
                            he_machine *machine) {
  const size_t bits = added->sum->columns->count;
  const size_t each = copies_for(counts->rows) + copies_for(added->rows);
  he_tally_term *terms = he_alloc(bits * each, sizeof *terms), *next = terms;
  if (!terms)
    return HE_FAIL_MEMORY(&machine->work->error);
  for (size_t bit = 0; bit < bits; bit++)
    next = list_copies(list_copies(next, counts, bit), added, bit);
  he_bit_counts total = {.sum = added->sum, .rows = counts->rows + added->rows};
  const he_status status = add_terms(&total, terms, each, machine);
  he_buffer_clear(&counts->tallies.stored);
  *counts = total;
  he_free(terms);
  return status;
}

static void list_terms(he_weighted_terms *out, he_bound_circuit *bound, const he_bit_counts *counts,
                       const he_word *singles) {
  const he_counted_sum *sum = counts->sum;
  const uint32_t copies = copies_for(counts->rows);
  for (size_t i = 0; i < he_bit_counts_size(sum, counts->rows); i++) {
    const he_wire tally = he_bound_circuit_load_tally(bound, &counts->tallies.bits, i, sum->packing,
                                                      counts->rows / copies);
    he_weighted_terms_add(out, &tally, 1, sum->columns->terms[i / copies].weight, 1);
  }
  for (size_t i = 0; i < sum->singles->count; i++) {
    const he_weighted_bit *term = &sum->singles->terms[i];
    const he_wire bit = he_word_bit(&singles[term->input], term->bit);
    he_weighted_terms_add(out, &bit, 1, term->weight, counts->rows);
  }
  he_weighted_terms_add(out, &(he_wire){HE_ONE}, 1, sum->columns->constant, counts->rows);
}

static void build_sum(he_bound_circuit *bound, he_word *out, const he_bit_counts *counts,
                      const he_job_inputs *inputs, const he_result *result) {
  he_weighted_terms sum = {.builder = &bound->builder};
  he_word *singles = he_words_new(inputs->input_count);
  he_fold_block_type(&out->type, result, counts->rows, 1);
  if (singles) {
    he_circuit_set_part(bound->builder.circuit, result->part);
    he_job_inputs_load_singles(inputs, bound, singles);
    list_terms(&sum, bound, counts, singles);
    he_weighted_terms_sum(&sum, out);
  } else {
    he_circuit_fail(bound->builder.circuit, HE_ERR_MEMORY);
  }
  he_words_free(singles, inputs->input_count);
}

he_status he_bit_counts_read_out(he_partial *out, const he_bit_counts *counts,
                                 const he_bound_program *program, const he_result *result,
                                 he_machine *machine) {
  he_bound_circuit bound;
  he_word total;
  he_word_init(&total);
  *out = (he_partial){.blocks = counts->rows};
  he_status status = he_bound_circuit_init(&bound, machine->params, &machine->work->error);
  if (status == HE_OK) {
    build_sum(&bound, &total, counts, &program->inputs, result);
    status = he_bound_circuit_compute(&bound, machine, &out->run, &total);
  }
  he_word_clear(&total);
  he_bound_circuit_clear(&bound);
  return status;
}

/* The gates of a row may be needed for other results in any case, so only the fold is saved. */
he_status he_bit_counts_pay(bool *out, const he_bit_counts *counts, const he_bound_program *program,
                            const he_result *result, he_error *error) {
  *out = true;
  if (counts->sum->columns->is_wiring)
    return HE_OK;
  he_bound_circuit bound;
  he_word total;
  he_word_init(&total);
  he_status status = he_bound_circuit_init(&bound, program->params, error);
  if (status == HE_OK) {
    build_sum(&bound, &total, counts, &program->inputs, result);
    *out = he_bound_circuit_denoises(&bound, &total) <=
           (counts->rows - 1) * counts->sum->columns->wires;
    status = he_circuit_status(bound.builder.circuit, error);
  }
  he_word_clear(&total);
  he_bound_circuit_clear(&bound);
  return status;
}
