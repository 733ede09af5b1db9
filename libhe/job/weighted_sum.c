/* A short sum is one adder tree, which finds its own best tallies. In a long one, each weight is
 * written in non-adjacent form, where a third of the digits are 1 or -1 and the rest are 0. Each
 * binary place then fills tallies of its own. No wider digit gets more bits into a full tally. */
#include "job/weighted_sum.h"

#include "arith/arith.h"
#include "program/bound_circuit.h"

/* Of one circuit. Adding to the running total then costs a few percent. */
enum { MOST_BITS = 1 << 15, MOST_TALLIES = 64 };

typedef struct {
  const he_weights *weights;
  he_block block;
  he_machine *machine;
  he_owned_bits *total;
  size_t width; /* the total is kept modulo 2^width */

  size_t column; /* that holds the bit in hand */
  uint64_t column_first_bit;
  uint64_t bits_taken, bits_summed;
  double progress_from, progress_width;

  he_bound_circuit bound;
  he_term *terms;
  he_word *words; /* term i is words[2i] times words[2i + 1] */
  size_t term_count, capacity, tally_count;
  mpz_t constant;

  he_packing packing; /* of the bits that go to `open`; HE_PACKED_WHOLE if none do */
  size_t tally_room;
  he_tally **open; /* [binary place] */
  mpz_t triple, digits, factor;
} summer;

static uint64_t weighable_bits(const he_column *column) {
  return column->type.kind == HE_TEXT ? 0 : column->bits;
}

uint64_t he_weighable_bits(const he_schema *schema) {
  uint64_t bits = 0;
  for (size_t i = 0; i < schema->column_count; i++)
    bits += weighable_bits(&schema->columns[i]);
  return bits;
}

/* Needs: no lower bit than the last time. */
static const he_bits *find_bit(summer *s, uint32_t *index, uint64_t bit) {
  const he_column *columns = s->block.schema->columns;
  while (bit >= s->column_first_bit + weighable_bits(&columns[s->column]))
    s->column_first_bit += weighable_bits(&columns[s->column++]);
  *index = (uint32_t)(s->block.index * columns[s->column].bits + bit - s->column_first_bit);
  return &s->block.chunk->columns[s->column].bits;
}

/* ---- One circuit -------------------------------------------------------------------------- */

/* Gives the word to fill. */
static he_word *add_term(summer *s, const mpz_t factor) {
  he_word *word = &s->words[2 * s->term_count];
  he_word_constant(&s->bound.builder, word + 1, factor);
  s->terms[s->term_count++] = (he_term){.x = word, .y = word + 1};
  return word;
}

static void report_progress_of_circuit(summer *s) {
  const double each = s->progress_width / (double)HE_MAX(s->weights->bit_count, 1);
  s->machine->work->progress_from = s->progress_from + each * (double)s->bits_summed;
  s->machine->work->progress_width = each * (double)(s->bits_taken - s->bits_summed);
  s->bits_summed = s->bits_taken;
}

/* Adds the terms so far to the total, and begins the next circuit. */
static he_status run_circuit(summer *s) {
  he_word sum;
  he_word_init(&sum);
  he_type_set_bits(&sum.type, s->width, false);
  mpz_set_ui(s->factor, 1);
  if (s->total->bits.packed.count > 0)
    he_bound_circuit_load(&s->bound, add_term(s, s->factor), &sum.type, &s->total->bits, 0);
  he_word_constant(&s->bound.builder, add_term(s, s->factor), s->constant);
  he_arith_sum(&s->bound.builder, &sum, s->terms, s->term_count);
  report_progress_of_circuit(s);
  const he_status status = he_bound_circuit_compute(&s->bound, s->machine, s->total, &sum);
  he_word_clear(&sum);
  he_bound_circuit_clear(&s->bound);
  s->term_count = s->tally_count = 0;
  mpz_set_ui(s->constant, 0);
  HE_TRY(status);
  return he_bound_circuit_init(&s->bound, s->machine->params, &s->machine->work->error);
}

/* The total and the constant are the last two terms. */
static he_status run_circuit_if_full(summer *s) {
  return s->term_count + 2 == s->capacity || s->tally_count == MOST_TALLIES ? run_circuit(s)
                                                                            : HE_OK;
}

static he_status add_by_adders(summer *s, const he_bits *run, uint32_t index, const mpz_t weight,
                               unsigned shift) {
  mpz_mul_2exp(s->factor, weight, shift);
  he_word *bit = add_term(s, s->factor);
  he_type_set_bits(&bit->type, 1, false);
  he_bound_circuit_load(&s->bound, bit, &bit->type, run, index);
  return run_circuit_if_full(s);
}

/* ---- Tallies ------------------------------------------------------------------------------ */

static he_status read_out(summer *s, size_t place) {
  he_tally *tally = s->open[place];
  he_builder *builder = &s->bound.builder;
  const size_t bits = HE_MIN(64 - (size_t)__builtin_clzll(tally->count), s->width - place);
  mpz_ui_pow_ui(s->factor, 2, place);
  mpz_submul_ui(s->constant, s->factor, tally->offset);
  s->open[place] = NULL;
  he_input_list_add(builder->inputs, builder->circuit, (he_stored_input){.tally = tally});
  const he_wire input = he_circuit_input(builder->circuit);
  he_word *count = add_term(s, s->factor);
  he_type_set_bits(&count->type, bits, false);
  if (he_word_begin(builder, count))
    for (unsigned j = 0; j < bits; j++)
      count->wires[j] =
          he_circuit_read_out(builder->circuit, input, count->wires[j - (j > 0)], j, s->packing);
  s->tally_count++;
  return run_circuit_if_full(s);
}

static he_status add_digit(summer *s, size_t place, he_tally_term term) {
  if (!s->open[place]) {
    s->open[place] = he_tally_new(s->packing, s->tally_room);
    if (!s->open[place])
      return HE_FAIL_MEMORY(&s->machine->work->error);
    s->open[place]->count = 0;
  }
  he_tally *tally = s->open[place];
  tally->terms[tally->count++] = term;
  tally->offset += term.weight < 0;
  return tally->count == s->tally_room ? read_out(s, place) : HE_OK;
}

/* Digit i of the non-adjacent form of x is bit i + 1 of 3x, less bit i + 1 of x. */
static void find_digits(summer *s, const mpz_t weight) {
  mpz_mul_ui(s->triple, weight, 3);
  mpz_xor(s->digits, s->triple, weight);
}

static he_status add_by_tallies(summer *s, const he_bits *run, uint32_t index, unsigned shift) {
  for (mp_bitcnt_t i = mpz_scan1(s->digits, 1); i <= s->width && i + shift <= s->width;
       i = mpz_scan1(s->digits, i + 1))
    HE_TRY(add_digit(s, i - 1 + shift,
                     (he_tally_term){&run->packed, index, mpz_tstbit(s->triple, i) ? 1 : -1}));
  return HE_OK;
}

/* ---- The sum ------------------------------------------------------------------------------ */

static he_status add_all(summer *s, he_weight_cursor *term) {
  while (he_weight_cursor_next(term)) {
    find_digits(s, term->weight);
    for (unsigned shift = 0; shift < term->bits; shift++) {
      uint32_t index;
      const he_bits *run = find_bit(s, &index, term->first_bit + shift);
      s->bits_taken++;
      HE_TRY(s->packing != HE_PACKED_WHOLE && run->packed.packing == s->packing
                 ? add_by_tallies(s, run, index, shift)
                 : add_by_adders(s, run, index, term->weight, shift));
    }
  }
  for (size_t place = 0; place < s->width; place++)
    if (s->open[place])
      HE_TRY(read_out(s, place));
  return s->term_count > 0 || s->total->bits.packed.count == 0 ? run_circuit(s) : HE_OK;
}

static void choose_packing(summer *s) {
  const he_packing packing = s->block.chunk->columns[0].bits.packed.packing;
  const unsigned bits = s->machine->params->tally[packing].bits;
  s->packing = bits && s->weights->bit_count > MOST_BITS ? packing : HE_PACKED_WHOLE;
  s->tally_room = ((size_t)1 << bits) - 1;
}

he_status he_weighted_sum_compute(he_owned_bits *out, const he_weights *weights, he_block block,
                                  he_machine *machine) {
  he_work *work = machine->work;
  summer s = {.weights = weights,
              .block = block,
              .machine = machine,
              .total = out,
              .width = he_type_bits(&weights->range),
              .progress_from = work->progress_from,
              .progress_width = work->progress_width,
              .capacity = HE_MIN(weights->bit_count, MOST_BITS) + 2};
  choose_packing(&s);
  mpz_inits(s.constant, s.triple, s.digits, s.factor, NULL);
  s.terms = he_alloc(s.capacity, sizeof *s.terms);
  s.words = he_words_new(2 * s.capacity);
  s.open = (he_tally **)he_alloc(s.width, sizeof(he_tally *));
  he_weight_cursor term;
  he_weight_cursor_init(&term, weights);
  he_status status = he_bound_circuit_init(&s.bound, machine->params, &work->error);
  if (status == HE_OK)
    status = s.terms && s.words && s.open ? add_all(&s, &term) : HE_FAIL_MEMORY(&work->error);
  he_bound_circuit_clear(&s.bound);
  for (size_t place = 0; s.open && place < s.width; place++)
    he_free(s.open[place]);
  he_free((void *)s.open);
  he_words_free(s.words, 2 * s.capacity);
  he_free(s.terms);
  mpz_clears(s.constant, s.triple, s.digits, s.factor, term.weight, NULL);
  work->progress_from = s.progress_from;
  work->progress_width = s.progress_width;
  return status;
}
