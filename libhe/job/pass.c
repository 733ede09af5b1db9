#include "job/pass.h"

#include "job/fold.h"

/* About ten shares of a group would otherwise wait at a million rows. */
static const double LARGE_SHARE_BYTES = 16e6;

/* Counts of values come for every group, so they are always taken as large. */
static bool has_large_shares(const he_bound_program *program) {
  if (!program->cuts || !program->folds)
    return false;
  double bits = 0;
  for (size_t r = 0; r < program->rows.result_count; r++)
    if (he_bound_program_cut(program)->sums[r].totalled)
      bits += (double)he_fold_block_bits(&program->rows.results[r],
                                         program->params->slices.most_total, 1);
  return program->counts_values || bits * (double)program->params->bit_bytes > LARGE_SHARE_BYTES;
}

void he_pass_clear(he_pass *pass) {
  he_counted_sums_clear(&pass->program.counted);
  he_carried_clear(&pass->program.carried);
  *pass = (he_pass){0};
}

he_status he_pass_begin(he_pass *pass, const he_partition *whole, size_t index, he_buffer *carried,
                        bool bounds_only, he_error *error) {
  he_pass_clear(pass);
  he_bound_program *program = &pass->program;
  *program = *whole->program;
  pass->partition = *whole;
  pass->partition.program = program;
  program->pass = index;
  program->counted = (he_counted_sums){0};
  program->rows = *he_lowered_pass(&program->whole, index);
  program->has_large_shares = has_large_shares(program);
  if (carried) {
    program->carried.stored = *carried;
    *carried = (he_buffer){0};
    HE_TRY(he_carried_parse(&program->carried, program->label_count,
                            he_bound_program_carried_bits(program), program->params, bounds_only,
                            error));
  }
  if (program->without_tallies)
    return HE_OK;
  return he_counted_sums_init(&program->counted, &program->inputs, &program->rows, program->params,
                              error);
}
