/* For dry runs: adds the same shares to a merge tree many times over, in time that grows with the
 * logarithm of their number. The tree and the cost end as if each had been added in turn. */
#ifndef HE_JOB_REPEAT_H
#define HE_JOB_REPEAT_H

#include "job/merge_tree.h"

/* Adds `count` shares in order, and does that `repeats` times. */
he_status he_merge_tree_repeat(const he_merger *merger, const he_share *shares, size_t count,
                               uint64_t repeats);

#endif
