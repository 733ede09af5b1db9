#include "job/pass.h"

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
  if (!he_bound_program_is_last_pass(program))
    program->rows = program->whole.earlier[index];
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
