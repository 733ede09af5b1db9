#define HE_WIDE_VECTORS
#include "kernel/tiles_vector.h"

const he_tile_kernels he_tile_table_avx512 = {
    "avx512", arrange_for_windows, arrange_for_sums, add_windows, add_rows, settle};
