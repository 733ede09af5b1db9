/* `he eval --no-denoise`: the somewhat homomorphic scheme, which may decrypt wrongly. */
#ifndef APPS_HE_EXPERIMENT_H
#define APPS_HE_EXPERIMENT_H

#include "calculation.h"
#include "parameters.h"
#include "trace.h"

/* Makes a key, runs a compiled calculation, saves the trace if there is one, and prints the result
 * if it is right. */
app_status experiment_run(app_context *app, calculation *work, const parameter_options *numbers,
                          noise_trace *trace, bool shows);

#endif
