/* he-bench schemes, formulas and day: what the other ways to protect the same data would cost. */
#include "schemes/day.h"
#include "schemes/scheme.h"
#include "studies.h"

#include <openssl/crypto.h>
#include <stdlib.h>

typedef enum { MESSAGES, FORMULAS, DAY } comparison;

static bool is_shown(const bench_options *options, const scheme *row, comparison kind) {
  const bool takes_part[] = {[MESSAGES] = !scheme_computes(row),
                             [FORMULAS] = row->rows[JOB_LONG_QT] || row->rows[JOB_GENOME],
                             [DAY] = row->rows[JOB_MEAN] > 0};
  if (!takes_part[kind])
    return false;
  return row->shown_in == ALWAYS || (row->shown_in == QUICK_ONLY) == options->quick;
}

/* A scheme that fails keeps its row, and none of its figures. */
static bool measure(bench_session *bench, scheme_results *out, const scheme *row,
                    const job_input *day) {
  *out = (scheme_results){.scheme = row, .day = day, .security_bits = row->security_bits};
  if (row->shown_in == FULL_ONLY && !bench->options.full) {
    out->remedy = "The slowest key sizes run with --full.";
    return true;
  }
  bench_progress(bench, "%s", row->name);
  if (row->measure(bench, out))
    return true;
  *out = (scheme_results){.scheme = row,
                          .security_bits = out->security_bits,
                          .remedy = "A scheme failed: see the message about it."};
  return false;
}

/* `day` is NULL in the other comparisons. */
static bool compare(bench_session *bench, comparison kind, const job_input *day) {
  size_t listed = 0, count = 0;
  while (catalogue[listed].name)
    listed++;
  scheme_results *all = app_zeroed(listed, sizeof *all);
  bool ok = true;
  for (size_t row = 0; row < listed; row++)
    if (is_shown(&bench->options, &catalogue[row], kind))
      ok = measure(bench, &all[count++], &catalogue[row], day) && ok;
  bench_describe(bench, "OpenSSL", "%s", OpenSSL_version(OPENSSL_VERSION_STRING));
  if (kind == DAY)
    report_day(bench, all, count, day);
  else if (kind == FORMULAS)
    report_formulas(bench, all, count);
  else
    report_schemes(bench, all, count);
  free(all);
  return ok;
}

bool study_schemes(bench_session *bench) {
  return compare(bench, MESSAGES, NULL);
}

bool study_formulas(bench_session *bench) {
  return compare(bench, FORMULAS, NULL);
}

bool study_day(bench_session *bench) {
  job_input day;
  const bool ok = day_load(bench, &day) && compare(bench, DAY, &day);
  free(day.beats);
  return ok;
}
