/* Carrying on from the results of an earlier run. A report's "run" describes the last run that
 * measured anything, and its "earlier" gives, by study, the run of each study that is older. */
#ifndef BENCH_HARNESS_EARLIER_H
#define BENCH_HARNESS_EARLIER_H

#include "harness/session.h"

/* Takes the report at `path` for the session's own, which describes this run and has no results
 * yet. */
bool bench_adopt_report(bench_session *bench, const char *path);
/* Makes `name` the session's study, and drops all that the report holds of it. */
void bench_begin_study(bench_session *bench, const char *name);

#endif
