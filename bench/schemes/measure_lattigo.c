/* BGV, by the peer in bench/peers/lattigo, which reads its rows from standard input. */
#include "schemes/trial.h"

#include <stdlib.h>

static void write_rows(FILE *file, const void *context) {
  const job_input *job = context;
  const size_t columns = job_columns(job->kind);
  fprintf(file, "%zu %zu\n", job->rows, columns);
  for (size_t column = 0; column < columns; column++)
    fprintf(file, "%u\n", job_weight(job->kind, column));
  for (size_t cell = 0; cell < job->rows * columns; cell++)
    fprintf(file, "%u\n", job_cell(job, cell / columns, cell % columns));
}

typedef struct {
  const char *path, *long_qt;
} lattigo;

static bool run_job(bench_session *bench, trial *out, void *context, const job_input *job) {
  const lattigo *peer = context;
  const char *name = job->kind == JOB_LONG_QT ? peer->long_qt : job_name(job->kind);
  const char *const command[] = {peer->path, name, "/dev/stdin", NULL};
  char *output = bench_program_feed(bench, command, write_rows, job);
  double figures[6];
  const bool ok = read_figures(bench, figures, 6, output, peer->path);
  if (ok)
    *out = (trial){figures[0], figures[1], figures[2],
                   figures[3], figures[4], .answer = (uint64_t)figures[5]};
  return ok;
}

bool measure_lattigo(bench_session *bench, scheme_results *out) {
  char *peer = bench_program_find(bench, "lattigo-peer");
  if (!peer) {
    out->remedy = "Install Go, and run bench/peers/lattigo/build.sh build/peers for the BGV row.";
    return true;
  }
  const bool ok = run_trials(bench, out, run_job, &(lattigo){peer, out->scheme->variant});
  free(peer);
  return ok;
}
