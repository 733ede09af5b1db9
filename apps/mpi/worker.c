#include "messages.h"
#include "ranks.h"

#include <stdlib.h>

static app_status enter_next_pass(app_context *app, he_job *job) {
  const size_t size = await_order();
  void *bytes = app_zeroed(size, 1);
  receive_bytes(bytes, size, COORDINATOR);
  const he_status status = he_job_enter_pass(app->ev, job, bytes, size);
  free(bytes);
  return app_check(app, status);
}

app_status work(app_context *app, he_job *job) {
  void *bytes = NULL;
  size_t size = 0;
  for (;;) {
    send_report(&(worker_report){size, app_counts_spent(app->ev)});
    he_evaluator_reset(app->ev);
    uint64_t order = await_order();
    send_bytes(bytes, size, COORDINATOR);
    he_bytes_free(bytes, size);
    while (order == ORDER_WAIT)
      order = await_order();
    if (order == ORDER_STOP)
      return APP_OK;
    bytes = NULL;
    size = 0;
    if (order == ORDER_NEXT_PASS)
      APP_TRY(enter_next_pass(app, job));
    else
      APP_TRY(app_check(app, he_job_compute_chunk(app->ev, &bytes, &size, job, order)));
  }
}
