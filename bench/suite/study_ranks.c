/* One job on one MPI rank and on two. */
#include "harness/machine.h"
#include "suite/command.h"
#include "table/chunk.h"

#include <unistd.h>

/* Ranks share whole chunks, so there must be one for each. */
enum { CASES = 2, ROWS = CASES * HE_CHUNK_MAX_BLOCKS };

static const char *preset_of(const bench_session *bench) {
  return bench->options.quick ? "paper-1024" : "secure-128";
}

/* NULL if nothing stands in the way. */
static const char *obstacle(const bench_session *bench, const char *mpirun, const char *program) {
  if (!mpirun || !program)
    return "install Open MPI (Debian's libopenmpi-dev and openmpi-bin) and build again.";
  if (bench_cores() < CASES)
    return "this needs two cores.";
  if (!bench_is_chosen(&bench->options.studies, bench->study) &&
      !suite_wants_preset(bench, "secure-128"))
    return "name the study, as in scripts/bench ranks.";
  if (geteuid() == 0 && !getenv("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM"))
    return "mpirun refuses to start as root; run this study as another user.";
  return NULL;
}

static bool measure(bench_session *bench, bench_samples seconds[CASES], const char *mpirun,
                    const char *program) {
  /* Open MPI would refuse two ranks on two hardware threads of one core. */
  setenv("OMPI_MCA_rmaps_base_oversubscribe", "1", 0);
  suite_column column;
  suite_sum jobs[CASES] = {{&column, {mpirun, "-n", "1", program}, .threads = 1, .by_gates = true},
                           {&column, {mpirun, "-n", "2", program}, .threads = 1, .by_gates = true}};
  const bench_task tasks[CASES] = {suite_sum_task(&jobs[0]), suite_sum_task(&jobs[1])};
  bool ok = suite_column_make(bench, &column, preset_of(bench), ROWS);
  bench_progress(bench, "summing the column on one rank and on two");
  ok = ok && bench_measure(bench, seconds, tasks, CASES, bench->options.full ? 3 : 0);
  suite_column_release(&column);
  return ok;
}

static void tabulate(bench_session *bench, const bench_samples seconds[CASES], const char *remedy) {
  bench_table *table = bench_table_new(bench, "ranks", "MPI ranks", "ranks|time");
  bench_note(table,
             "All of mpirun and he-mpi, for a sum over %d rows of u11, with a comparison in each, "
             "on %s. Each rank has "
             "one thread, and all are on this machine.",
             ROWS, preset_of(bench));
  for (size_t i = 0; i < CASES; i++) {
    bench_cell_number(table, (double)i + 1, BENCH_PLAIN);
    if (remedy)
      bench_cell_not_run(table, remedy);
    else
      bench_cell_samples(table, &seconds[i], BENCH_SECONDS);
  }
  const bench_samples gain = bench_ratio(&seconds[0], &seconds[1]);
  if (!bench->options.quick)
    bench_target(bench, &gain, bench_at_least(1.7), "Two MPI ranks' speed-up");
}

bool study_ranks(bench_session *bench) {
  char *mpirun = bench_program_find(bench, "mpirun"),
       *program = bench_program_find(bench, "he-mpi");
  const char *remedy = obstacle(bench, mpirun, program);
  bench_samples seconds[CASES] = {{0}};
  const bool ok = remedy || measure(bench, seconds, mpirun, program);
  if (ok)
    tabulate(bench, seconds, remedy);
  free(mpirun);
  free(program);
  return ok;
}
