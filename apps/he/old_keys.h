/* What a long job on keys of format 1 would gain from new ones. */
#ifndef APPS_HE_OLD_KEYS_H
#define APPS_HE_OLD_KEYS_H

#include "pooling.h"

/* At most one line on standard error, for the job that has `cost`. It fails only if it is
 * interrupted. */
app_status note_what_new_keys_save(app_context *app, const he_cost *cost,
                                   const program_source *source, const he_program *program,
                                   he_table *const *tables, size_t count,
                                   const table_options *pooling);

#endif
