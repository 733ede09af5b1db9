#include "kernel/ntt_vector.h"

const he_ntt_kernel he_ntt_kernel_avx2 = {"avx2", forward,   inverse, combine,
                                          dot,    round_sum, tensor};
