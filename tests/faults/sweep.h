/* Fails each allocation or file call of a scenario in turn. */
#ifndef TESTS_FAULTS_SWEEP_H
#define TESTS_FAULTS_SWEEP_H

#include "faults/faults.h"

/* The first SCENARIO_COUNT run under every kind of key. Each of the others needs just one kind. */
enum {
  SCENARIO_COUNT = 11,
  LONG_TABLE_SCENARIO = SCENARIO_COUNT - 1,
  FIRST_ON_LATTICE = SCENARIO_COUNT + 4,
  FIRST_ON_SLICES = FIRST_ON_LATTICE + 2,
  ALL_SCENARIOS = FIRST_ON_SLICES + 2
};

/* The kind of party that one of those others needs. */
int party_kind_for(int scenario);

/* Tries every `stride`th fault, from a random one of the first. */
void sweep(int party_kind, int scenario, fault_kind kind, long stride);

#endif
