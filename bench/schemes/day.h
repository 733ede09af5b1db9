/* A day of intervals between heartbeats, in milliseconds. */
#ifndef BENCH_SCHEMES_DAY_H
#define BENCH_SCHEMES_DAY_H

#include "harness/session.h"
#include "schemes/job.h"

/* The mean's input: the first column of the file that --day names, or else generated beats. Free
 * out->beats even if this fails. */
bool day_load(bench_session *bench, job_input *out);

#endif
