/* Chunks go to whichever rank is free, so slow and fast machines end together. Rank 0 answers the
 * workers from its progress callback, so none waits for it to finish its own chunk. */
#include "common/progress.h"
#include "messages.h"
#include "ranks.h"

#include <stdlib.h>

/* Chunks are accepted in order. This many for each rank may be under way or waiting their turn,
 * which bounds both memory and what a crash loses. */
enum { WINDOW_PER_RANK = 3 };
static const double POLL_SECONDS = 0.001;

typedef struct {
  void *bytes; /* NULL until the chunk is done */
  size_t size;
  int rank;
} finished_chunk;

typedef struct {
  uint64_t task;
  bool idle; /* it was told to wait */
} worker_state;

/* A task is an index into `missing`. Those in [accepted, given) are in the window. */
typedef struct {
  app_context *app;
  he_job *job;
  uint64_t pass, passes;
  uint64_t *missing, tasks, given, accepted;
  finished_chunk *window;
  size_t window_size;
  worker_state *workers; /* by rank */
  int ranks, stopped;    /* of those, how many are done with this pass */
  app_counts others;
  double polled;
} schedule;

static bool has_task(const schedule *s) {
  return s->given < s->tasks && s->given - s->accepted < s->window_size;
}

static void give_order(schedule *s, int rank) {
  worker_state *worker = &s->workers[rank];
  const bool was_idle = worker->idle;
  worker->idle = false;
  if (has_task(s)) {
    worker->task = s->given++;
    send_order(rank, s->missing[worker->task]);
  } else if (s->given == s->tasks) {
    s->stopped++;
    send_order(rank, s->pass + 1 < s->passes ? ORDER_NEXT_PASS : ORDER_STOP);
  } else {
    worker->idle = true;
    if (!was_idle)
      send_order(rank, ORDER_WAIT);
  }
}

static void serve_workers(schedule *s) {
  worker_report report;
  int rank = 0;
  while (poll_report(&report, &rank)) {
    finished_chunk *chunk = &s->window[s->workers[rank].task % s->window_size];
    app_counts_add(&s->others, report.counts);
    give_order(s, rank);
    if (report.bytes > 0) {
      *chunk = (finished_chunk){app_zeroed(report.bytes, 1), report.bytes, rank};
      receive_bytes(chunk->bytes, chunk->size, rank);
    }
  }
  for (rank = 1; rank < s->ranks; rank++)
    if (s->workers[rank].idle)
      give_order(s, rank);
}

static bool show_progress(schedule *s) {
  const double of_pass = s->tasks ? (double)s->accepted / (double)s->tasks : 1;
  return app_step_advance(s->app, ((double)s->pass + of_pass) / (double)s->passes);
}

static bool serve_meanwhile(void *context, double done) {
  schedule *s = context;
  (void)done;
  if (app_seconds() - s->polled >= POLL_SECONDS) {
    serve_workers(s);
    s->polled = app_seconds();
  }
  return show_progress(s);
}

static void release(finished_chunk *chunk) {
  if (chunk->rank == COORDINATOR)
    he_bytes_free(chunk->bytes, chunk->size);
  else
    free(chunk->bytes);
  *chunk = (finished_chunk){0};
}

static app_status accept_next(schedule *s, finished_chunk *chunk) {
  const he_status status = he_job_accept_chunk(s->app->ev, s->job, chunk->bytes, chunk->size);
  if (status == HE_ERR_FORMAT && chunk->rank != COORDINATOR)
    return APP_FAIL(s->app, APP_FAILED, "from rank %d: %s; every rank needs the same files",
                    chunk->rank, he_message(s->app->ev));
  release(chunk);
  s->accepted++;
  return app_check(s->app, status);
}

static app_status compute_next(schedule *s) {
  const uint64_t task = s->given++;
  finished_chunk *chunk = &s->window[task % s->window_size];
  return app_check(s->app, he_job_compute_chunk(s->app->ev, &chunk->bytes, &chunk->size, s->job,
                                                s->missing[task]));
}

static app_status run_schedule(schedule *s) {
  while (s->accepted < s->tasks || s->stopped < s->ranks - 1) {
    serve_workers(s);
    finished_chunk *next = &s->window[s->accepted % s->window_size];
    if (next->bytes)
      APP_TRY(accept_next(s, next));
    else if (!show_progress(s))
      return app_check(s->app, HE_ERR_CANCELLED);
    else if (has_task(s))
      APP_TRY(compute_next(s));
    else
      sleep_between_polls();
  }
  return APP_OK;
}

static app_status share_next_pass(schedule *s) {
  void *bytes = NULL;
  size_t size = 0;
  APP_TRY(app_check(s->app, he_job_next_pass(s->app->ev, &bytes, &size, s->job)));
  for (int rank = 1; rank < s->ranks; rank++) {
    send_order(rank, size);
    send_bytes(bytes, size, rank);
  }
  he_bytes_free(bytes, size);
  return APP_OK;
}

static app_status run_passes(schedule *s) {
  for (;; s->pass++) {
    s->tasks = s->given = s->accepted = 0;
    s->stopped = 0;
    for (uint64_t chunk = 0; chunk < he_job_chunks(s->job); chunk++)
      if (!he_job_has_chunk(s->job, chunk))
        s->missing[s->tasks++] = chunk;
    APP_TRY(run_schedule(s));
    if (s->pass + 1 == s->passes)
      return APP_OK;
    APP_TRY(share_next_pass(s));
  }
}

app_status coordinate(app_context *app, app_counts *others, he_job *job, int ranks) {
  schedule s = {.app = app, .job = job, .passes = he_job_passes(job), .ranks = ranks};
  s.window_size = (size_t)ranks * WINDOW_PER_RANK;
  s.window = app_keep(app, app_zeroed(s.window_size, sizeof *s.window));
  s.workers = app_keep(app, app_zeroed((size_t)ranks, sizeof *s.workers));
  s.missing = app_keep(app, app_zeroed(he_job_chunks(job), sizeof *s.missing));

  app_step_begin_by_hand(app, "computing");
  he_evaluator_set_progress(app->ev, serve_meanwhile, &s);
  const app_status status = run_passes(&s);
  he_evaluator_set_progress(app->ev, NULL, NULL);
  for (size_t i = 0; i < s.window_size; i++)
    release(&s.window[i]);
  *others = s.others;
  return status;
}
