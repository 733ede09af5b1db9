#include "job/sliced_totals.h"

#include <math.h>

#include "arith/weighted_terms.h"
#include "job/sliced_blocks.h"

/* Shares are computed in batches of about this many bits of totals, or of masks, to bound memory.
 * Each batch runs the slices again, which is little beside so many denoises. */
enum { BATCH_BITS = 1 << 13, BATCH_MASKS = 64 };
enum { MOST_DIGITS = 256, TOTAL_BITS = 32 };

/* The rows of a group that are not publicly missing from a result. */
typedef struct {
  uint32_t missing_step, rows, blocks;
  uint32_t block[HE_PACKED_CHUNK_MAX_BLOCKS], mask[HE_PACKED_CHUNK_MAX_BLOCKS];
} selection;

typedef struct {
  const he_bound_program *program;
  const he_cut *cut;
  const he_piece_rows *rows;
  he_machine *machine;
  he_piece_result *out;
  he_row_facts facts;
  double progress_from, progress_width;

  /* The batch in hand: */
  size_t first_share; /* counted over [group][result] */
  uint32_t total_bits;
  he_sliced_blocks blocks;
  he_slice_outputs totals;
  he_bound_circuit bound;
  he_wire *single_wires; /* [input of the rows' circuit] */
  selection selected;    /* for the last result of the group in hand; no rows if there is none */
} totaller;

static uint32_t bits_of(uint32_t number) {
  return 32 - (uint32_t)__builtin_clz(number);
}

/* The group is rows->order[first, end). A block that is all in it needs no mask. */
static void select_rows(totaller *t, uint32_t first, uint32_t end, size_t result, bool masks) {
  const uint8_t *missing = t->facts.missing + result * t->rows->rows;
  const uint32_t slots = t->rows->block_rows, *order = t->rows->order;
  selection *s = &t->selected;
  *s = (selection){.missing_step =
                       masks ? t->program->rows.results[result].steps.missing : HE_ABSENT};
  for (uint32_t block = 0; block < t->rows->piece.blocks; block++) {
    uint32_t count = 0, node = HE_SLICE_NONE;
    for (uint32_t i = first; i < end; i++)
      count += order[i] / slots == block && !missing[order[i]];
    uint8_t *mask =
        masks && count > 0 && count < slots ? he_sliced_blocks_add_mask(&t->blocks, &node) : NULL;
    for (uint32_t i = first; mask && i < end; i++)
      if (order[i] / slots == block)
        mask[order[i] % slots] = !missing[order[i]];
    s->block[s->blocks] = block;
    s->mask[s->blocks] = node;
    s->blocks += count > 0;
    s->rows += count;
  }
}

/* How many of the terms one total should take, as digits: so few rows are counted several bits at a
 * time. Sets each one's weight within the total, and `most`. */
static size_t choose_digits(const totaller *t, uint32_t *digits, uint32_t *most,
                            const he_weighted_bit *terms, size_t count) {
  const he_slice_limits *limits = &t->program->params->slices;
  const uint32_t rows = t->selected.rows;
  double noise = t->cut->noise[terms->input];
  uint32_t sum = digits[0] = 1;
  size_t taken = 1;
  mpz_t ratio;
  mpz_init(ratio);
  for (; taken < HE_MIN(count, MOST_DIGITS); taken++) {
    if (!mpz_divisible_p(terms[taken].weight, terms->weight))
      break;
    mpz_divexact(ratio, terms[taken].weight, terms->weight);
    if (mpz_cmp_ui(ratio, limits->most_total / rows - sum) > 0)
      break;
    const uint32_t wider = sum + (digits[taken] = (uint32_t)mpz_get_ui(ratio));
    noise = fmax(noise, t->cut->noise[terms[taken].input]);
    if (bits_of(wider * rows) > bits_of(sum * rows) + bits_of(rows) ||
        noise + log2(wider * t->selected.blocks) >
            limits->totalled_noise + log2(limits->most_total))
      break;
    sum = wider;
  }
  mpz_clear(ratio);
  *most = sum * rows;
  return taken;
}

/* Gives how many terms it took. */
static size_t add_total(totaller *t, he_weighted_terms *sum, const he_weighted_bit *terms,
                        size_t count, uint32_t part) {
  const selection *s = &t->selected;
  uint32_t digits[MOST_DIGITS], most;
  const size_t taken = choose_digits(t, digits, &most, terms, count);
  he_slice_term counted[MOST_DIGITS * HE_PACKED_CHUNK_MAX_BLOCKS];
  for (uint32_t b = 0; b < s->blocks; b++)
    for (size_t i = 0; i < taken; i++)
      counted[b * taken + i] = (he_slice_term){
          he_sliced_node(&t->blocks, s->block[b], terms[i].input), s->mask[b], (int32_t)digits[i]};
  he_slice_add_total(&t->blocks.circuit, counted, s->blocks * taken, most, part);

  he_circuit *circuit = t->bound.builder.circuit;
  he_wire bits[TOTAL_BITS] = {HE_ZERO};
  for (uint32_t j = 0; j < bits_of(most); j++) {
    he_input_list_add(&t->bound.inputs, circuit,
                      (he_stored_input){.bits = &t->totals.totals.bits, .index = t->total_bits++});
    bits[j] = he_circuit_read_out(circuit, he_circuit_input(circuit), bits[j - (j > 0)], j,
                                  HE_PACKED_SLICES);
  }
  he_weighted_terms_add(sum, bits, bits_of(most), terms->weight, 1);
  return taken;
}

static void add_sum(totaller *t, size_t index) {
  const he_result *result = &t->program->rows.results[index];
  const he_linear_form *form = t->cut->sums[index].totalled, *singles = t->cut->sums[index].singles;
  const uint32_t rows = t->selected.rows;
  he_weighted_terms sum = {.builder = &t->bound.builder};
  he_circuit_set_part(sum.builder->circuit, result->part);
  for (size_t i = 0; i < form->count;)
    i += add_total(t, &sum, form->terms + i, form->count - i, result->part);
  for (size_t i = 0; i < singles->count; i++)
    he_weighted_terms_add(&sum, &t->single_wires[singles->terms[i].input], 1,
                          singles->terms[i].weight, rows);
  he_weighted_terms_add(&sum, &(he_wire){HE_ONE}, 1, form->constant, rows);
  he_word total;
  he_word_init(&total);
  he_fold_block_type(&total.type, result, rows, 1);
  he_weighted_terms_sum(&sum, &total);
  he_word_output(&t->bound.builder, &total, he_type_bits(&total.type));
  he_word_clear(&total);
}

/* ---- Batches ------------------------------------------------------------------------------ */

static he_status begin_batch(totaller *t) {
  const he_job_inputs *inputs = &t->program->inputs;
  he_error *error = &t->machine->work->error;
  HE_TRY(he_bound_circuit_init(&t->bound, t->program->params, error));
  he_word *singles = he_words_new(inputs->input_count);
  if (!singles)
    return HE_FAIL_MEMORY(error);
  he_job_inputs_load_singles(inputs, &t->bound, singles);
  for (size_t i = 0, wire = 0; i < inputs->input_count; i++)
    for (size_t bit = 0; bit < he_job_input_bits(&inputs->inputs[i]); bit++)
      t->single_wires[wire++] = he_word_bit(&singles[i], bit);
  he_words_free(singles, inputs->input_count);
  he_sliced_blocks_build(&t->blocks);
  return HE_OK;
}

static void clear_batch(totaller *t) {
  he_sliced_blocks_clear(&t->blocks);
  he_bound_circuit_clear(&t->bound);
  he_buffer_clear(&t->totals.kept.stored);
  he_buffer_clear(&t->totals.totals.stored);
  t->totals = (he_slice_outputs){0};
  t->total_bits = 0;
  t->selected = (selection){.missing_step = HE_ABSENT};
}

/* It ends before share `end`, and `done` of the piece is then over. */
static he_status run_batch(totaller *t, size_t end, double done) {
  he_work *work = t->machine->work;
  const size_t results = t->program->rows.result_count;
  work->progress_width = (t->progress_from + done * t->progress_width - work->progress_from) / 2;
  if (t->total_bits > 0 || t->blocks.circuit.failed)
    HE_TRY(he_sliced_blocks_run(&t->blocks, t->machine, &t->totals));
  work->progress_from += work->progress_width;
  const double held = t->machine->held_bytes;
  t->machine->held_bytes += t->total_bits * (double)t->program->params->bit_bytes;
  he_outputs outputs;
  he_status status = he_bound_circuit_run(&t->bound, t->machine, &outputs);
  t->machine->held_bytes = held;
  work->progress_from += work->progress_width;
  clear_batch(t);
  for (size_t first = 0; status == HE_OK && t->first_share < end; t->first_share++)
    status = he_share_take_partial(
        &t->out->groups[t->first_share / results].shares[t->first_share % results],
        &t->program->rows.results[t->first_share % results], &outputs, &first, t->machine);
  he_outputs_clear(&outputs);
  return status;
}

static he_status add_group(totaller *t, uint32_t first, uint32_t end) {
  const he_lowered *lowered = &t->program->rows;
  he_share *shares =
      he_piece_result_add_group(t->out, he_piece_key(t->rows, t->rows->order[first]), t->program);
  if (!shares)
    return HE_FAIL_MEMORY(&t->machine->work->error);
  t->selected.missing_step = HE_ABSENT;
  for (size_t r = 0; r < lowered->result_count; r++) {
    const he_result *result = &lowered->results[r];
    if (!he_cut_gives(t->cut, result, r))
      continue;
    if (!t->bound.builder.circuit)
      HE_TRY(begin_batch(t));
    if (t->selected.missing_step != result->steps.missing)
      select_rows(t, first, end, r, result->fold == HE_FOLD_SUM);
    shares[r].rows = t->selected.rows;
    if (result->fold == HE_FOLD_SUM && (shares[r].partial.blocks = shares[r].rows) > 0)
      add_sum(t, r);
    const double done = first + (end - first) * (double)(r + 1) / (double)lowered->result_count;
    if (t->total_bits >= BATCH_BITS ||
        t->blocks.mask_count >= BATCH_MASKS + t->cut->port_masks * t->rows->piece.blocks)
      HE_TRY(run_batch(t, (t->out->group_count - 1) * lowered->result_count + r + 1,
                       done / t->rows->rows));
  }
  return HE_OK;
}

static he_status compute(totaller *t) {
  HE_TRY(he_row_facts_find(&t->facts, t->program, t->rows, &t->machine->work->error));
  for (uint32_t first = 0, end; first < t->rows->rows; first = end) {
    end = he_piece_group_end(t->rows, t->program, first);
    HE_TRY(add_group(t, first, end));
  }
  if (!t->bound.builder.circuit)
    return HE_OK;
  return run_batch(t, t->out->group_count * t->program->rows.result_count, 1);
}

he_status he_sliced_totals_compute(he_piece_result *out, const he_bound_program *program,
                                   const he_piece_rows *rows, he_machine *machine) {
  he_work *work = machine->work;
  totaller t = {program,
                he_bound_program_cut(program),
                rows,
                machine,
                out,
                .progress_from = work->progress_from,
                .progress_width = work->progress_width,
                .single_wires =
                    he_alloc(he_circuit_inputs(program->rows.circuit), sizeof(he_wire))};
  t.blocks = (he_sliced_blocks){program, rows, .facts = &t.facts};
  const he_status status = t.single_wires ? compute(&t) : HE_FAIL_MEMORY(&work->error);
  work->progress_from = t.progress_from;
  work->progress_width = t.progress_width;
  clear_batch(&t);
  he_row_facts_clear(&t.facts);
  he_free(t.single_wires);
  return status;
}
