/* For some rows, an unread tally of each bit that a sum counts. Adding two takes no denoise. */
#ifndef HE_JOB_BIT_COUNTS_H
#define HE_JOB_BIT_COUNTS_H

#include "job/bound_program.h"
#include "job/fold.h"

/* A tally of fewer rows takes more denoises to read than adders would, so those are kept apart. */
enum { HE_LEAST_TALLIED_ROWS = 8 };

/* Starts zeroed. Release tallies.stored, even after a failure. */
typedef struct {
  const he_counted_sum *sum;
  uint32_t rows;
  he_owned_bits tallies; /* [bit of the sum][row, if they are kept apart] */
} he_bit_counts;

size_t he_bit_counts_size(const he_counted_sum *sum, uint32_t rows);
/* From terms[bit of the sum][row], each of weight 1. */
he_status he_bit_counts_of_rows(he_bit_counts *out, const he_counted_sum *sum, he_tally_term *terms,
                                uint32_t rows, he_machine *machine);
/* Whether he_bit_counts_add may add them. */
bool he_bit_counts_have_room(const he_bit_counts *counts, const he_bit_counts *added,
                             const he_params *params);
he_status he_bit_counts_add(he_bit_counts *counts, const he_bit_counts *added, he_machine *machine);

/* The sum over its rows, as ordinary bits. Release out->run even after a failure. */
he_status he_bit_counts_read_out(he_partial *out, const he_bit_counts *counts,
                                 const he_bound_program *program, const he_result *result,
                                 he_machine *machine);
/* Whether that takes no more denoises than adding up the rows' values would. */
he_status he_bit_counts_pay(bool *out, const he_bit_counts *counts, const he_bound_program *program,
                            const he_result *result, he_error *error);

#endif
