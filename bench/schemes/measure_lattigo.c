/* BGV, by the peer in bench/peers/lattigo, which reads its rows from standard input. */
#include "schemes/trial.h"

#include <stdlib.h>

typedef struct {
  job_kind job;
  size_t rows;
} job_size;

static void write_rows(FILE *file, const void *context) {
  const job_kind job = ((const job_size *)context)->job;
  const size_t rows = ((const job_size *)context)->rows;
  const size_t columns = job_columns(job);
  fprintf(file, "%zu %zu\n", rows, columns);
  for (size_t column = 0; column < columns; column++)
    fprintf(file, "%u\n", job_weight(job, column));
  for (size_t cell = 0; cell < rows * columns; cell++)
    fprintf(file, "%u\n", job_cell(job, cell / columns, cell % columns));
}

static bool run_job(bench_session *bench, trial *out, void *peer, job_kind job, size_t rows) {
  const char *const command[] = {peer, job_name(job), "/dev/stdin", NULL};
  char *output = bench_program_feed(bench, command, write_rows, &(job_size){job, rows});
  double figures[6];
  const bool ok = read_figures(bench, figures, 6, output, peer);
  if (ok)
    *out =
        (trial){figures[0], figures[1], figures[2], figures[3], figures[4], (uint64_t)figures[5]};
  return ok;
}

bool measure_lattigo(bench_session *bench, scheme_results *out) {
  char *peer = bench_program_find(bench, "lattigo-peer");
  if (!peer) {
    out->remedy = "Install Go, and run bench/peers/lattigo/build.sh build/peers for the BGV row.";
    return true;
  }
  const bool ok = run_trials(bench, out, run_job, peer);
  free(peer);
  return ok;
}
