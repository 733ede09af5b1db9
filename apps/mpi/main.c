/* he-mpi: `he run`, with the chunks shared among MPI ranks. */
#include "messages.h"
#include "ranks.h"

#include <mpi.h>
#include <omp.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char SUMMARY[] =
    "Takes the arguments of 'he run', and shares the rows among the ranks. Every rank\n"
    "reads the key and the files; only rank 0 writes the output and the checkpoint.\n\n"
    "  mpirun -n 4 he-mpi --key k/eval.key --out r.he 'mean(rr)' day.he";

typedef struct {
  int rank, ranks, ranks_here;
  bool under_way; /* a failure must now end the other ranks too */
  file_job run;
} process;

static int ranks_on_this_machine(void) {
  MPI_Comm machine;
  int ranks = 1;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_size(machine, &ranks);
  MPI_Comm_free(&machine);
  return ranks;
}

/* Unless --threads says otherwise, ranks that share a machine share its cores. */
static app_status share_cores(app_context *app, const process *self) {
  const long share = sysconf(_SC_NPROCESSORS_ONLN) / self->ranks_here;
  const int bound = omp_get_num_procs();
  if (bound < share && (!app->threads || app->threads > (uint64_t)bound))
    app_warn(app,
             "this rank is bound to %d of the %ld processors that are its share; "
             "'mpirun --bind-to none' lets it use them all",
             bound, share);
  if (app->threads || share >= (long)he_evaluator_threads(app->ev))
    return APP_OK;
  return app_check(app, he_evaluator_set_threads(app->ev, share > 1 ? (unsigned)share : 1));
}

static app_status prepare(app_context *app, process *self, int argc, char **argv) {
  if (argc > 1 && strcmp(argv[1], "--version") == 0) {
    printf("he-mpi %s\n", he_version());
    return APP_HELPED;
  }
  const int skipped = argc > 1 && strcmp(argv[1], "run") == 0;
  APP_TRY(job_read_options(app, &self->run, "he-mpi", SUMMARY, argc - skipped, argv + skipped));
  app->quiet |= self->rank != COORDINATOR;
  APP_TRY(share_cores(app, self));
  return job_prepare(app, &self->run, self->rank == COORDINATOR);
}

/* The ranks' times overlap, so the whole is told by the clock, and denoising keeps its share. */
static app_counts whole_counts(app_counts counts, app_counts own, double seconds) {
  app_counts_add(&counts, own);
  counts.denoise_seconds *= counts.eval_seconds > 0 ? seconds / counts.eval_seconds : 0;
  counts.eval_seconds = seconds;
  return counts;
}

/* Rank 0 looks first, so that a mistake in the arguments is reported once. */
static app_status lead(app_context *app, process *self, int argc, char **argv) {
  const app_status prepared = prepare(app, self, argc, argv);
  for (int rank = 1; rank < self->ranks; rank++)
    send_order(rank, prepared == APP_OK ? ORDER_WAIT : ORDER_STOP);
  APP_TRY(prepared);

  self->under_way = true;
  APP_TRY(job_start(app, &self->run, (unsigned)self->ranks));
  const double began = app_seconds();
  app_counts others = {0};
  APP_TRY(coordinate(app, &others, self->run.job, self->ranks));
  self->under_way = false;
  APP_TRY(job_finish(app, &self->run));
  job_report(app, &self->run,
             whole_counts(others, app_counts_spent(app->ev), app_seconds() - began));
  return APP_OK;
}

static app_status follow(app_context *app, process *self, int argc, char **argv) {
  if (await_order() == ORDER_STOP)
    return APP_OK;
  self->under_way = true;
  app->name = app_keep(app, app_format("he-mpi, rank %d", self->rank));
  APP_TRY(prepare(app, self, argc, argv));
  APP_TRY(work(app, self->run.job));
  self->under_way = false;
  return APP_OK;
}

int main(int argc, char **argv) {
  process self = {0};
  app_context app;
  int threading = 0;
  app_start(&app, "he-mpi");
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &threading);
  MPI_Comm_rank(MPI_COMM_WORLD, &self.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &self.ranks);
  self.ranks_here = ranks_on_this_machine();

  app_status status = APP_FAILED;
  if (threading < MPI_THREAD_SERIALIZED)
    app_error(&app, "this MPI library does not allow threads");
  else if (self.rank == COORDINATOR)
    status = lead(&app, &self, argc, argv);
  else
    status = follow(&app, &self, argc, argv);
  if (self.under_way && self.rank == COORDINATOR)
    app_error(&app, "the job has stopped with no output; %s",
              self.run.checkpoint ? "the same command resumes it from the checkpoint"
                                  : "--checkpoint would let it resume");
  job_clear(&self.run);
  const int exit_status = app_finish(&app, status);
  if (self.under_way)
    MPI_Abort(MPI_COMM_WORLD, exit_status);
  MPI_Finalize();
  return exit_status;
}
