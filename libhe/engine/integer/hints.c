#include "engine/integer/hints.h"

#include <string.h>

#include "base/memory.h"
#include "base/team.h"
#include "base/verify.h"
#include "engine/integer/ranges.h"
#include "engine/integer/ring.h"

enum {
  /* Long enough to pay for entering a stream. It is no multiple of 4 kB, which keeps the rows of a
   * tile out of each other's cache sets. */
  BLOCK_LIMBS = 480,
  TILE_LIMBS = HE_TILE_ROWS * BLOCK_LIMBS,
  CACHED_LIMBS = 1 << 16,
  MAX_PARTS = 8,
  LEAST_PART_LIMBS = 1 << 19 /* less work is not worth a task */
};

_Static_assert(BLOCK_LIMBS % HE_TILE_WIDTH_UNIT == 0 && BLOCK_LIMBS % HE_KEYSTREAM_UNIT_LIMBS == 0,
               "a block is the width of a tile");
_Static_assert((int)HE_TILE_ROWS == (int)HE_KEYSTREAM_ROWS, "one call draws a tile's rows");

struct he_batch {
  size_t limbs, rows, width, blocks, capacity, parts;
  /* By ciphertext. */
  uint32_t *digits;
  uint64_t *windows;
  int16_t *weights;
  mp_limb_t *sums;
  int64_t *carries; /* out of each block of a sum */
  /* By part: a streamed tile and its rows, then a block's partial sums for each ciphertext. */
  mp_limb_t *part_memory;
};

static size_t round_up(size_t x, size_t unit) {
  return (x + unit - 1) / unit * unit;
}

static size_t rows_of(const he_shape *shape) {
  return round_up(shape->hints, HE_TILE_ROWS);
}

/* Holds a hint, or a sum of the subset's padded rows with its carry. */
static size_t width_of(const he_shape *shape) {
  return round_up(shape->limbs, HE_TILE_WIDTH_UNIT) + HE_TILE_WIDTH_UNIT;
}

static size_t blocks_in(size_t width) {
  return (width + BLOCK_LIMBS - 1) / BLOCK_LIMBS;
}

/* ---- Matrices ---- */

he_matrix he_matrix_of(const he_seeded_set *set, he_vectors vectors) {
  const he_tile_kernels *kernels = he_tile_kernels_for(vectors);
  const bool is_hints = set->domain == HE_DOMAIN_HINT;
  return (he_matrix){.set = *set,
                     .kernels = kernels,
                     .arrange = is_hints ? kernels->arrange_for_windows : kernels->arrange_for_sums,
                     .keystream = he_keystream_of(&set->seed, vectors),
                     .rows = round_up(set->count, HE_TILE_ROWS),
                     .width = round_up(he_limbs_for(set->bits), is_hints ? 1 : HE_TILE_WIDTH_UNIT)};
}

static size_t block_width(const he_matrix *matrix, size_t block) {
  return HE_MIN(BLOCK_LIMBS, matrix->width - block * BLOCK_LIMBS);
}

static mp_limb_t *resident_tile(const he_matrix *matrix, size_t block, size_t row) {
  return matrix->resident + block * BLOCK_LIMBS * matrix->rows + row * block_width(matrix, block);
}

/* `rows` is scratch, of TILE_LIMBS. */
static void expand_tile(mp_limb_t *out, mp_limb_t *rows, const he_matrix *matrix, he_stream *stream,
                        size_t block, size_t row) {
  const he_seeded_set *set = &matrix->set;
  const size_t first = block * BLOCK_LIMBS, stride = he_tile_row_limbs(block_width(matrix, block));
  const bool draws = matrix->keystream.read &&
                     (he_seeded_is_only_stream(set, row, first, BLOCK_LIMBS) ||
                      he_seeded_is_only_stream(set, row + HE_TILE_ROWS - 1, first, BLOCK_LIMBS));
  if (draws)
    matrix->keystream.read(&matrix->keystream, rows, set->domain, row, first, BLOCK_LIMBS);
  for (size_t i = 0; i < HE_TILE_ROWS; i++)
    if (!draws || !he_seeded_is_only_stream(set, row + i, first, BLOCK_LIMBS))
      he_seeded_read(rows + i * stride, set, stream, row + i, first, stride);
  matrix->arrange(out, rows, block_width(matrix, block));
}

enum { TILES_PER_REPORT = 2048 };

static he_status expand_blocks(void *context, he_range *range, he_error *error) {
  const he_matrix *matrix = context;
  mp_limb_t *rows = he_alloc_aligned(TILE_LIMBS, sizeof *rows);
  if (!rows)
    return HE_FAIL_MEMORY(error);
  he_stream stream;
  he_stream_open(&stream, &matrix->set.seed);
  const size_t tiles = (matrix->rows + HE_TILE_ROWS - 1) / HE_TILE_ROWS;
  const size_t steps = (range->end - range->begin) * tiles;
  he_status status = HE_OK;
  for (size_t step = 0; step < steps && status == HE_OK; step++) {
    const size_t block = range->begin + step / tiles, row = step % tiles * HE_TILE_ROWS;
    expand_tile(resident_tile(matrix, block, row), rows, matrix, &stream, block, row);
    if ((step + 1) % TILES_PER_REPORT == 0)
      status = he_range_progress(range, (double)(step + 1) / (double)steps);
  }
  he_free(rows);
  return he_stream_close(&stream, error) == HE_OK ? status : HE_ERR_SYSTEM;
}

he_status he_matrix_expand(he_matrix *matrix, he_work *work) {
  matrix->resident =
      he_alloc_aligned(matrix->rows * matrix->width + HE_TILE_SLACK_LIMBS, sizeof(mp_limb_t));
  if (!matrix->resident)
    return HE_FAIL_MEMORY(&work->error);
  const size_t grain = he_range_grain(matrix->rows * BLOCK_LIMBS);
  return he_run_ranges(expand_blocks, matrix, blocks_in(matrix->width), grain, work);
}

void he_matrix_clear(he_matrix *matrix) {
  he_free(matrix->resident);
  matrix->resident = NULL;
}

/* ---- Batches ---- */

/* The kernels read a little before and after a ciphertext's digits. */
enum { DIGIT_MARGIN = 16 };

static size_t digits_stride(const he_batch *batch) {
  return 2 * batch->width + 2 * DIGIT_MARGIN;
}

static size_t part_limbs(const he_batch *batch) {
  return 2 * TILE_LIMBS + batch->capacity * he_tile_partial_limbs(BLOCK_LIMBS);
}

static he_batch batch_sizes(const he_shape *shape, size_t capacity) {
  he_batch batch = {.limbs = shape->limbs,
                    .rows = rows_of(shape),
                    .width = width_of(shape),
                    .blocks = blocks_in(width_of(shape)),
                    .capacity = capacity};
  batch.parts = HE_MIN(MAX_PARTS, 1 + batch.rows * batch.width / LEAST_PART_LIMBS / 2);
  return batch;
}

double he_batch_bytes(const he_shape *shape, size_t capacity) {
  const he_batch batch = batch_sizes(shape, capacity);
  const size_t each =
      4 * digits_stride(&batch) + 10 * batch.rows + 8 * (batch.width + batch.blocks);
  return (double)(capacity * each + 8 * batch.parts * part_limbs(&batch));
}

he_batch *he_batch_new(const he_shape *shape, size_t capacity) {
  he_batch *batch = he_alloc(1, sizeof *batch);
  if (!batch)
    return NULL;
  *batch = batch_sizes(shape, capacity);
  batch->digits = he_alloc_aligned(capacity * digits_stride(batch), sizeof *batch->digits);
  batch->windows = he_alloc_aligned(capacity * batch->rows, sizeof *batch->windows);
  batch->weights = he_alloc_aligned(capacity * batch->rows, sizeof *batch->weights);
  batch->sums = he_alloc_aligned(capacity * batch->width, sizeof *batch->sums);
  batch->carries = he_alloc_aligned(capacity * batch->blocks, sizeof *batch->carries);
  batch->part_memory = he_alloc_aligned(batch->parts * part_limbs(batch), sizeof(mp_limb_t));
  if (batch->digits && batch->windows && batch->weights && batch->sums && batch->carries &&
      batch->part_memory)
    return batch;
  he_batch_free(batch);
  return NULL;
}

void he_batch_free(he_batch *batch) {
  if (!batch)
    return;
  he_free(batch->digits);
  he_free(batch->windows);
  he_free(batch->weights);
  he_free(batch->sums);
  he_free(batch->carries);
  he_free(batch->part_memory);
  he_free(batch);
}

mp_limb_t *he_batch_sum(const he_batch *batch, size_t index) {
  return batch->sums + index * batch->width;
}

/* ---- Passes over a matrix ---- */

/* One task's share of a pass: items [begin, end), for ciphertexts [first, first + count). */
typedef struct {
  he_batch *batch;
  const he_matrix *matrix;
  size_t rows, first, count;
  size_t begin, end;
  mp_limb_t *memory;
  he_stream stream;
} part;

static inline he_tile tile_at(part *p, size_t block, size_t row) {
  const uint32_t width = (uint32_t)block_width(p->matrix, block);
  const bool prefetches = p->matrix->rows * p->matrix->width > CACHED_LIMBS;
  if (p->matrix->resident)
    return (he_tile){resident_tile(p->matrix, block, row), width, prefetches};
  expand_tile(p->memory, p->memory + TILE_LIMBS, p->matrix, &p->stream, block, row);
  return (he_tile){p->memory, width, false};
}

static bool run_part(void (*run)(part *), part p) {
  if (!p.matrix->resident)
    he_stream_open(&p.stream, &p.matrix->set.seed);
  run(&p);
  return p.matrix->resident || he_stream_close(&p.stream, NULL) == HE_OK;
}

/* Offers the parts of a long pass to the team's idle threads. */
static he_status run_pass(void (*run)(part *), part whole, size_t items) {
  const he_batch *batch = whole.batch;
  const size_t parts = he_team_can_help() ? batch->parts : 1;
  bool done[MAX_PARTS];
  for (size_t i = 0; i < parts; i++) {
    part share = whole;
    share.begin = items * i / parts;
    share.end = items * (i + 1) / parts;
    share.memory = batch->part_memory + i * part_limbs(batch);
    if (parts == 1)
      return run_part(run, share) ? HE_OK : HE_ERR_SYSTEM;
#pragma omp task shared(done) firstprivate(i, share, run)
    done[i] = run_part(run, share);
  }
#pragma omp taskwait
  for (size_t i = 0; i < parts; i++)
    if (!done[i])
      return HE_ERR_SYSTEM;
  return HE_OK;
}

/* ---- Step 1 ---- */

static uint32_t *digits_of(const he_batch *batch, size_t index) {
  return batch->digits + index * digits_stride(batch) + DIGIT_MARGIN;
}

/* Digit j of c goes to place 2 limbs - j, to meet the digit of a hint that has that place. */
static void reverse_digits(const he_batch *batch, size_t index, const mp_limb_t *c) {
  uint32_t *digits = digits_of(batch, index);
  const size_t limbs = batch->limbs;
  memset(digits - DIGIT_MARGIN, 0, (DIGIT_MARGIN + 1) * sizeof *digits);
  for (size_t i = 0; i < limbs; i++) {
    digits[2 * i + 1] = (uint32_t)(c[limbs - 1 - i] >> 32);
    digits[2 * i + 2] = (uint32_t)c[limbs - 1 - i];
  }
  memset(digits + 2 * limbs + 1, 0,
         (2 * (batch->width - limbs) - 1 + DIGIT_MARGIN) * sizeof *digits);
}

/* The items are tiles of rows. */
static void weigh_part(part *p) {
  const he_batch *batch = p->batch;
  for (size_t block = 0; block < blocks_in(p->matrix->width); block++)
    for (size_t row = p->begin * HE_TILE_ROWS; row < p->end * HE_TILE_ROWS; row += HE_TILE_ROWS)
      p->matrix->kernels->add_windows(batch->windows + row, batch->rows, tile_at(p, block, row),
                                      digits_of(batch, 0) + 2 * block * BLOCK_LIMBS,
                                      digits_stride(batch), p->count);
}

he_status he_batch_weigh(he_batch *batch, const he_matrix *hints, const mp_limb_t *const *c,
                         size_t count) {
  for (size_t k = 0; k < count; k++)
    reverse_digits(batch, k, c[k]);
  memset(batch->windows, 0, count * batch->rows * sizeof *batch->windows);
  const part whole = {.batch = batch, .matrix = hints, .count = count};
  HE_TRY(run_pass(weigh_part, whole, batch->rows / HE_TILE_ROWS));
  /* A window is 2^63 (c y mod 2), so z is its top five bits, rounded. */
  for (size_t i = 0; i < count * batch->rows; i++)
    batch->weights[i] = (int16_t)((int32_t)((uint32_t)(batch->windows[i] >> 32) + (1 << 26)) >> 27);
  return HE_OK;
}

void he_batch_select(he_batch *batch, const uint8_t *on, size_t count) {
  for (size_t i = 0; i < batch->rows; i++)
    batch->weights[i] = (int16_t)(i < count && on[i]);
}

/* ---- Step 2 ---- */

/* Adds rows [begin, end) of one block to the sums. */
static void combine_rows(part *p, size_t block, size_t begin, size_t end) {
  const he_batch *batch = p->batch;
  const he_tile_kernels *kernels = p->matrix->kernels;
  const size_t width = block_width(p->matrix, block), stride = he_tile_partial_limbs(width);
  const int16_t *weights = batch->weights + p->first * batch->rows;
  mp_limb_t *partials = p->memory + 2 * TILE_LIMBS;

  HE_VERIFY(width % HE_TILE_WIDTH_UNIT == 0 && end - begin <= HE_TILE_ROWS_PER_SETTLE);
  memset(partials, 0, p->count * stride * sizeof *partials);
  for (size_t row = begin; row < end; row += HE_TILE_ROWS)
    kernels->add_rows(partials, tile_at(p, block, row), weights + row, batch->rows, p->count);
  for (size_t k = 0; k < p->count; k++) {
    int16_t total_weight = 0; /* it is at least -16 * 2048 */
    for (size_t row = begin; row < end; row++) {
      HE_VERIFY(weights[k * batch->rows + row] >= -16 && weights[k * batch->rows + row] < 16);
      total_weight = (int16_t)(total_weight + weights[k * batch->rows + row]);
    }
    batch->carries[(p->first + k) * batch->blocks + block] +=
        kernels->settle(he_batch_sum(batch, p->first + k) + block * BLOCK_LIMBS,
                        partials + k * stride, width, total_weight);
  }
}

/* The items are blocks of columns. */
static void combine_part(part *p) {
  for (size_t block = p->begin; block < p->end; block++)
    for (size_t row = 0; row < p->rows; row += HE_TILE_ROWS_PER_SETTLE)
      combine_rows(p, block, row, HE_MIN(row + HE_TILE_ROWS_PER_SETTLE, p->rows));
}

he_status he_batch_combine(he_batch *batch, const he_matrix *subset, size_t rows, size_t first,
                           size_t end) {
  const part whole = {.batch = batch,
                      .matrix = subset,
                      .rows = round_up(rows, HE_TILE_ROWS),
                      .first = first,
                      .count = end - first};
  memset(he_batch_sum(batch, first), 0, whole.count * batch->width * sizeof *batch->sums);
  memset(batch->carries + first * batch->blocks, 0,
         whole.count * batch->blocks * sizeof *batch->carries);
  const size_t blocks = blocks_in(subset->width);
  HE_TRY(run_pass(combine_part, whole, blocks));

  for (size_t k = first; k < end; k++)
    for (size_t block = 0; block < blocks; block++) {
      const size_t above = block * BLOCK_LIMBS + block_width(subset, block);
      he_limbs_add_signed(he_batch_sum(batch, k) + above, (mp_size_t)(batch->width - above),
                          batch->carries[k * batch->blocks + block]);
    }
  return HE_OK;
}
