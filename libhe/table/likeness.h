/* What a table would be if it were encrypted again, for a dry run. */
#ifndef HE_TABLE_LIKENESS_H
#define HE_TABLE_LIKENESS_H

#include "table/table.h"

/* It has the columns, labels and publicly missing cells of `like`, in fresh runs of `packing` that
 * have only bounds. */
he_status he_table_likeness(he_table **out, const he_table *like, const he_params *params,
                            he_packing packing, he_error *error);

#endif
