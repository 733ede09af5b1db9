/* Lattice parameters with no security at all, for tests that need many bootstraps. */
#ifndef TESTS_SUPPORT_TINY_LATTICE_H
#define TESTS_SUPPORT_TINY_LATTICE_H

#include "engine/params.h"

/* secure-128 with n = 4 and no packed part: the same kernels, noise bounds and counts. Test
 * programs, and no others, also load files with these numbers. */
he_params tiny_lattice_params(void);
/* The same with the whole packed part, whose keys take some 50 ms to make. */
he_params tiny_packed_params(void);

#endif
