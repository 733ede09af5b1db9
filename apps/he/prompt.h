/* `he eval` with no program: a line at a time, keeping keys and names. */
#ifndef APPS_HE_PROMPT_H
#define APPS_HE_PROMPT_H

#include "parties.h"

/* On a terminal it edits lines and forgives mistakes. Otherwise it goes on past a line that
 * fails, and gives the first failure at the end. Of `options` it takes --wrap and --encoding. */
app_status prompt_run(parties *both, const program_source *options, unsigned flags);

#endif
