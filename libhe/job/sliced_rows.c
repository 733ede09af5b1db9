#include "job/sliced_rows.h"

#include "job/sliced_blocks.h"

static void write_chunk(he_buffer *out, const he_sliced_blocks *blocks, const he_bits *kept) {
  const he_piece_rows *rows = blocks->rows;
  const he_lowered *lowered = &blocks->program->rows;
  he_chunk_begin(out, rows->rows, rows->block_rows);
  he_buffer_put(out, rows->keys.bytes, rows->keys.size);
  for (size_t r = 0, first = 0; r < lowered->result_count; r++) {
    const size_t count = rows->piece.blocks * he_type_stored_bits(&lowered->results[r].type);
    const he_bits bits = he_bits_part(kept, blocks->program->params, first, count);
    he_chunk_put_missing(out, blocks->facts->missing + r * rows->rows, rows->rows);
    he_bits_write(out, &bits, blocks->program->params);
    first += count;
  }
}

/* With `chunk`, the slices are written there, result by result. */
static he_status keep_slices(he_slice_outputs *out, he_buffer *chunk,
                             const he_bound_program *program, const he_piece_rows *rows,
                             he_machine *machine) {
  he_row_facts facts = {0};
  he_sliced_blocks blocks = {program, rows, .facts = &facts};
  he_status status = he_row_facts_find(&facts, program, rows, &machine->work->error);
  if (status == HE_OK) {
    he_sliced_blocks_build(&blocks);
    for (size_t r = 0, first = 0; first < he_bound_program_cut(program)->kept_count; r++) {
      const size_t count = chunk ? he_type_stored_bits(&program->rows.results[r].type)
                                 : he_bound_program_cut(program)->kept_count;
      he_sliced_blocks_keep(&blocks, first, count);
      first += count;
    }
    status = he_sliced_blocks_run(&blocks, machine, out);
  }
  if (status == HE_OK && chunk)
    write_chunk(chunk, &blocks, &out->kept.bits);
  he_buffer_clear(&out->totals.stored);
  he_sliced_blocks_clear(&blocks);
  he_row_facts_clear(&facts);
  return status;
}

he_status he_sliced_rows_compute(he_buffer *out, const he_bound_program *program,
                                 const he_piece_rows *rows, he_machine *machine) {
  he_slice_outputs outputs = {0};
  const he_status status = keep_slices(&outputs, out, program, rows, machine);
  he_buffer_clear(&outputs.kept.stored);
  HE_TRY(status);
  return he_buffer_status(out, &machine->work->error);
}

static he_status cut_slices(he_piece_rows *rows, const he_bound_program *program, he_piece whole,
                            he_machine *machine) {
  he_kept_cut *cut = &rows->cut;
  he_buffer_clear(&cut->slices.stored);
  *cut = (he_kept_cut){0};
  HE_TRY(he_piece_rows_read(rows, program, whole, &machine->work->error));
  he_slice_outputs outputs = {0};
  const double width = machine->work->progress_width;
  machine->work->progress_width = 0;
  const he_status status = keep_slices(&outputs, NULL, program, rows, machine);
  machine->work->progress_width = width;
  *cut = (he_kept_cut){outputs.kept, status == HE_OK ? he_bound_program_cut(program) : NULL, whole};
  return status;
}

he_status he_piece_rows_prepare(he_piece_rows *rows, const he_bound_program *program,
                                he_piece piece, he_machine *machine) {
  if (piece.kind == HE_PIECE_OF_REST && he_bound_program_cut(program)->rest &&
      he_bound_program_cut(program)->kept_count > 0) {
    const uint32_t slots = program->params->slices.slots;
    const he_piece whole = {
        piece.table, piece.first_row - piece.rows_before,     piece.sliced_rows,
        slots,       he_blocks_for(piece.sliced_rows, slots), .kind = HE_PIECE_OF_SLICES};
    if (rows->cut.of != he_bound_program_cut(program) || rows->cut.piece.table != whole.table ||
        rows->cut.piece.first_row != whole.first_row)
      HE_TRY(cut_slices(rows, program, whole, machine));
  }
  return he_piece_rows_read(rows, program, piece, &machine->work->error);
}
