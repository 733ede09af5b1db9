/* The dry run of a job: the same circuits and plans as the real one, on bounds alone. */
#ifndef HE_JOB_ESTIMATE_H
#define HE_JOB_ESTIMATE_H

#include "job/partition.h"

/* Leaves the cost to be finished, so no gate is timed. */
he_status he_job_count_gates(he_cost **out, const he_partition *partition, he_work *work);
he_status he_job_estimate(he_cost **out, const he_partition *partition, he_work *work);

#endif
