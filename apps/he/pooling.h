/* How a job takes its tables. */
#ifndef APPS_HE_POOLING_H
#define APPS_HE_POOLING_H

#include "source.h"

typedef struct {
  app_words by;
  bool overall, join;
} table_options;

#define TABLE_OPTIONS(options) \
  {"by", "NAME", "group by a label, or by an encrypted bool or list (default: every label)", \
   .list = &(options)->by}, \
      {"overall", NULL, "make no groups", .flag = &(options)->overall}, { \
    "join", NULL, "put tables side by side, row by row", .flag = &(options)->join \
  }

static inline he_status pooling_new_job(he_evaluator *ev, he_job **out,
                                        const program_source *source, const he_program *program,
                                        he_table *const *tables, size_t count,
                                        const table_options *pooling) {
  return he_job_new_by(ev, out, program, (const he_table *const *)tables, count,
                       source_decimals(source), pooling->by.items, pooling->by.count,
                       (pooling->overall ? HE_OVERALL : 0) | (pooling->join ? HE_JOIN : 0));
}

#endif
