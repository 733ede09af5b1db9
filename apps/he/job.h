/* The steps of `he run`, which he-mpi takes too. */
#ifndef APPS_HE_JOB_H
#define APPS_HE_JOB_H

#include "common/report.h"
#include "parameters.h"
#include "pooling.h"

/* Zeroed, it is ready for job_prepare or job_clear. */
typedef struct {
  program_source source;
  const char *key_path, *out_path, *checkpoint, *threshold;
  table_options pooling;
  he_key *key;
  he_program *program;
  he_table **tables;
  size_t table_count;
  he_job *job;
  he_cost *cost;
  he_table *result;
} file_job;

/* `name` and `summary` are for --help. */
app_status job_read_options(app_context *app, file_job *run, const char *name, const char *summary,
                            int argc, char **argv);
/* Loads the program, the key and the files, and finds any mistake in them. Only the process that
 * `writes` looks at the output. */
app_status job_prepare(app_context *app, file_job *run, bool writes);
/* Prints the estimate, shared among `workers`, and opens the output and the checkpoint. */
app_status job_start(app_context *app, file_job *run, unsigned workers);
/* Computes what is left, and writes the output. */
app_status job_finish(app_context *app, file_job *run);
void job_report(app_context *app, const file_job *run, app_counts counts);
void job_clear(file_job *run);

/* Makes a job, and names the files if they do not belong together. */
app_status job_of_tables(app_context *app, he_job **out, const program_source *source,
                         const he_program *program, he_table *const *tables, size_t count,
                         const table_options *pooling);

#endif
