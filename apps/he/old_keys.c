#include "old_keys.h"

#include "common/progress.h"
#include "common/report.h"

#include <string.h>

enum { LONG_JOB_SECONDS = 60, LEAST_GAIN = 2 };

typedef struct {
  he_params *params;
  he_table **sketches;
  he_job *job;
  he_cost *cost;
} rehearsal;

static bool is_on_old_secure_keys(const he_table *table) {
  return app_is_secure(he_table_params(table)) &&
         strncmp(he_table_fingerprint(table), "v1:", strlen("v1:")) == 0;
}

static he_status rehearse(he_evaluator *ev, rehearsal *r, const program_source *source,
                          const he_program *program, he_table *const *tables, size_t count,
                          const table_options *pooling) {
  he_status status = he_params_preset(ev, &r->params, "secure-128", 1);
  for (size_t i = 0; status == HE_OK && i < count; i++)
    status = he_table_sketch_like(ev, &r->sketches[i], r->params, tables[i]);
  if (status == HE_OK)
    status = pooling_new_job(ev, &r->job, source, program, r->sketches, count, pooling);
  return status == HE_OK ? he_job_cost(ev, &r->cost, r->job) : status;
}

app_status note_what_new_keys_save(app_context *app, const he_cost *cost,
                                   const program_source *source, const he_program *program,
                                   he_table *const *tables, size_t count,
                                   const table_options *pooling) {
  const double now = he_cost_figure(cost, 0, HE_EVAL_SECONDS);
  if (app->quiet || now < LONG_JOB_SECONDS || !is_on_old_secure_keys(tables[0]))
    return APP_OK;
  rehearsal r = {.sketches = app_keep(app, app_zeroed(count, sizeof(he_table *)))};
  app_step_begin(app, "estimating for new keys");
  const he_status status = rehearse(app->ev, &r, source, program, tables, count, pooling);
  app_step_end(app);
  const double then = he_cost_figure(r.cost, 0, HE_EVAL_SECONDS);
  if (status == HE_OK && LEAST_GAIN * then <= now)
    app_note(app,
             "these keys are of format 1 and cannot pack; with new keys, and the tables encrypted "
             "again, this would take about %s instead of %s",
             app_duration(then).text, app_duration(now).text);
  he_cost_free(r.cost);
  he_job_free(r.job);
  for (size_t i = 0; i < count; i++)
    he_table_free(r.sketches[i]);
  he_params_free(r.params);
  return status == HE_ERR_CANCELLED ? app_check(app, status) : APP_OK;
}
