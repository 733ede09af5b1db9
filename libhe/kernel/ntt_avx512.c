#define HE_WIDE_VECTORS
#include "kernel/ntt_vector.h"

const he_ntt_kernel he_ntt_kernel_avx512 = {"avx512", forward,   inverse, combine,
                                            dot,      round_sum, tensor};
