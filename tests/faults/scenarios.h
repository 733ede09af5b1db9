/* Uses of the whole API, each of which answers 7. */
#ifndef TESTS_FAULTS_SCENARIOS_H
#define TESTS_FAULTS_SCENARIOS_H

#include "faults/sweep.h"
#include "support/party.h"

/* All that a scenario makes, so that it can return at its first failure. */
typedef struct {
  const party *given;
  he_evaluator *ev;
  he_params *params;
  he_key *keys[4];
  he_int *x, *y;
  he_program *program;
  he_type *type;
  he_cost *cost;
  he_encoder *encoder;
  he_table *tables[4];
  he_job *job, *worker;
  he_experiment *experiment;
  he_weights *weights;
  void *bytes;
  size_t size;
  int64_t answer;
} handles;

/* Needs: `given` set, with a value in its first integer, and the rest zeroed. */
he_status attempt(handles *d, int scenario);
void clear_handles(handles *d);

#endif
