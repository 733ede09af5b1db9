/* Uses of the whole API, and a sweep that fails each of their allocations or file calls in turn. */
#ifndef TESTS_FAULTS_SWEEP_H
#define TESTS_FAULTS_SWEEP_H

#include "faults/faults.h"

enum { SCENARIO_COUNT = 11, LONG_TABLE_SCENARIO = SCENARIO_COUNT - 1 };

/* Tries every `stride`th fault, from a random one of the first. */
void sweep(int party_kind, int scenario, fault_kind kind, long stride);

#endif
