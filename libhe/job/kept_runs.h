/* A checkpoint for work whose every step gives one run of bits. Its files are named and framed as
 * those of job/checkpoint are. */
#ifndef HE_JOB_KEPT_RUNS_H
#define HE_JOB_KEPT_RUNS_H

#include "eval/bits.h"
#include "table/schema.h"

typedef struct {
  const char *folder;
  const he_schema *schema; /* names the keys */
  he_digest digest;        /* of all that decides the runs */
} he_kept_runs;

/* Makes the folder if need be. */
he_status he_kept_runs_open(const he_kept_runs *kept, he_error *error);
/* Reads a run of `count` whole bits, if it is there. */
he_status he_kept_runs_load(he_owned_bits *out, bool *found, const he_kept_runs *kept,
                            uint64_t number, size_t count, he_error *error);
he_status he_kept_runs_save(const he_kept_runs *kept, uint64_t number, const he_bits *run,
                            he_error *error);

#endif
