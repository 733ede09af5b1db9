/* What a study of he-bench needs: the session, timing, tables, plots and other programs.
 *
 * A function that can fail says why on standard error and returns false. The study then returns
 * false too; the later studies still run, and he-bench exits with 1. Exhausted memory ends the
 * program. */
#ifndef BENCH_HARNESS_BENCH_H
#define BENCH_HARNESS_BENCH_H

#include "harness/plot.h"
#include "harness/process.h"
#include "harness/session.h"
#include "harness/table.h"
#include "harness/target.h"
#include "harness/timing.h"

#endif
