/* How `he eval` prints what it decrypted. */
#ifndef APPS_HE_OUTCOME_H
#define APPS_HE_OUTCOME_H

#include "calculation.h"

typedef struct {
  const char *preset;
  unsigned security_bits;
  double keygen_seconds;
} outcome_facts;

/* Prints the first `count` outputs, and the counts of `server`. */
app_status outcome_print(app_context *app, const calculation *work, size_t count,
                         const he_evaluator *server, outcome_facts facts);

#endif
