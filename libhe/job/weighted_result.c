#include "job/weighted_result.h"

#include "arith/arith.h"
#include "program/bound_circuit.h"

/* The sum is moved away from zero by more than its error, so that a true half rounds away too. */
static void set_rounding_offset(mpz_t out, unsigned guard_bits, bool is_negative) {
  mpz_set_si(out, guard_bits ? (1 << (HE_SPARE_GUARD_BITS - 1)) + (is_negative ? -1 : 1) : 0);
  mpz_mul_2exp(out, out, guard_bits ? guard_bits - HE_SPARE_GUARD_BITS : 0);
}

/* Of the sum with its offset, less its lowest `dropped` bits. */
static void set_offset_range(he_type *out, const he_weighted_result *result, unsigned dropped) {
  set_rounding_offset(out->high, result->guard_bits, false);
  set_rounding_offset(out->low, result->guard_bits, true);
  mpz_add(out->low, out->low, result->scaled.range.low);
  mpz_add(out->high, out->high, result->scaled.range.high);
  mpz_fdiv_q_2exp(out->low, out->low, dropped);
  mpz_fdiv_q_2exp(out->high, out->high, dropped);
}

he_status he_weighted_result_init(he_weighted_result *out, const he_weighted_sum *asked,
                                  he_error *error) {
  out->asked = asked;
  he_type_init(&out->type);
  he_weights_init(&out->scaled, 0);
  he_weights_rescale(&out->scaled, &out->guard_bits, asked->weights, asked->places);
  if (asked->above) {
    mpz_set_ui(out->type.high, 1);
    out->type.kind = HE_BOOL;
  } else {
    set_offset_range(&out->type, out, out->guard_bits);
    out->type.places = asked->places;
    out->type.real = true;
  }
  out->type.nullable = asked->condition != NULL;
  return he_buffer_status(&out->scaled.terms, error);
}

void he_weighted_result_clear(he_weighted_result *result) {
  he_weights_clear(&result->scaled);
  he_type_clear(&result->type);
}

he_status he_weighted_result_digest(he_digest *digest, const he_weighted_result *result,
                                    he_error *error) {
  const he_weighted_sum *asked = result->asked;
  const he_buffer *terms = &result->scaled.terms,
                  condition = asked->condition ? asked->condition->terms : (he_buffer){0};
  const size_t limbs = asked->above ? mpz_size(asked->above) : 0;
  const uint64_t numbers[] = {result->guard_bits,
                              asked->above ? (uint64_t)(2 + mpz_sgn(asked->above)) : 0,
                              asked->condition != NULL,
                              asked->least,
                              terms->size,
                              condition.size};
  const he_span pieces[] = {
      {digest, sizeof *digest},
      {numbers, sizeof numbers},
      {terms->bytes, terms->size},
      {condition.bytes, condition.size},
      {limbs ? mpz_limbs_read(asked->above) : NULL, limbs * sizeof(mp_limb_t)}};
  return he_digest_of(digest, pieces, HE_COUNT_OF(pieces), error);
}

enum { SUM, OFFSET, SIGN, STEP, MOVED, ROUNDED, THRESHOLD, CONDITION, LEAST, RESULT, WORDS };

static void round_sum(he_builder *builder, he_word words[WORDS], const he_weighted_result *result) {
  const unsigned guard_bits = result->guard_bits;
  const he_wire sign = he_word_sign(&words[SUM]);
  he_type_set_bits(&words[SIGN].type, 1, false);
  he_word_of_wires(builder, &words[SIGN], &words[SIGN].type, &sign);
  mpz_ptr offset = words[OFFSET].type.low, step = words[STEP].type.low;
  set_rounding_offset(offset, guard_bits, false);
  set_rounding_offset(step, guard_bits, true);
  mpz_sub(step, step, offset);
  he_word_constant(builder, &words[OFFSET], offset);
  he_word_constant(builder, &words[STEP], step);
  const he_term terms[] = {
      {.x = &words[SUM]}, {.x = &words[OFFSET]}, {.x = &words[SIGN], .y = &words[STEP]}};
  set_offset_range(&words[MOVED].type, result, 0);
  he_arith_sum(builder, &words[MOVED], terms, HE_COUNT_OF(terms));
  set_offset_range(&words[ROUNDED].type, result, guard_bits);
  he_word_assign(builder, &words[ROUNDED], he_view_from(he_view_of(&words[MOVED]), guard_bits));
}

static void build(he_bound_circuit *bound, he_word words[WORDS], const he_weighted_result *result,
                  const he_bits *sum, const he_bits *condition) {
  const he_weighted_sum *asked = result->asked;
  he_builder *builder = &bound->builder;
  he_bound_circuit_load(bound, &words[SUM], &result->scaled.range, sum, 0);
  he_wire is_na = HE_ZERO, is_above = HE_ZERO;
  if (asked->condition) {
    he_bound_circuit_load(bound, &words[CONDITION], &asked->condition->range, condition, 0);
    mpz_set_ui(words[LEAST].type.low, asked->least);
    he_word_constant(builder, &words[LEAST], words[LEAST].type.low);
    is_na = he_arith_less(builder, &words[CONDITION], &words[LEAST]);
  }
  round_sum(builder, words, result);
  if (asked->above) {
    he_word_constant(builder, &words[THRESHOLD], asked->above);
    is_above = he_arith_less(builder, &words[THRESHOLD], &words[ROUNDED]);
  }
  he_type_set_bits(&words[RESULT].type, he_type_stored_bits(&result->type), false);
  if (!he_word_begin(builder, &words[RESULT]))
    return;
  const he_wire is_there = he_circuit_not(builder->circuit, is_na);
  for (size_t i = 0; i < words[RESULT].bits; i++)
    words[RESULT].wires[i] =
        i == he_type_bits(&result->type)
            ? is_na
            : he_circuit_and(builder->circuit, is_there,
                             asked->above ? is_above : he_word_bit(&words[ROUNDED], i));
}

static he_status finish(he_owned_bits *out, const he_weighted_result *result, const he_bits *sum,
                        const he_bits *condition, he_machine *machine) {
  he_bound_circuit bound;
  he_word *words = he_words_new(WORDS);
  he_status status = he_bound_circuit_init(&bound, machine->params, &machine->work->error);
  if (status == HE_OK && !words)
    status = HE_FAIL_MEMORY(&machine->work->error);
  if (status == HE_OK) {
    build(&bound, words, result, sum, condition);
    status = he_bound_circuit_compute(&bound, machine, out, &words[RESULT]);
  }
  he_bound_circuit_clear(&bound);
  he_words_free(words, WORDS);
  return status;
}

he_status he_weighted_result_compute(he_owned_bits *out, const he_weighted_result *result,
                                     he_block block, he_machine *machine) {
  he_work *work = machine->work;
  he_owned_bits sum = {0}, condition = {0};
  he_status status = he_weighted_sum_compute(&sum, &result->scaled, block, machine);
  work->progress_from += work->progress_width;
  work->progress_width = 0;
  if (status == HE_OK && result->asked->condition)
    status = he_weighted_sum_compute(&condition, result->asked->condition, block, machine);
  if (status == HE_OK)
    status = finish(out, result, &sum.bits, &condition.bits, machine);
  he_buffer_clear(&sum.stored);
  he_buffer_clear(&condition.stored);
  return status;
}
