/* The packed engine's dimensions, and where things lie in its stored forms. The scheme is BFV: a
 * slice (c0, c1) at level l has the phase c0 + c1 s modulo Q, the product of the first l primes. */
#ifndef HE_ENGINE_PACKED_SHAPE_H
#define HE_ENGINE_PACKED_SHAPE_H

#include "base/random.h"
#include "engine/params.h"
#include "kernel/ntt.h"

enum {
  HE_BFV_DEGREE = HE_NTT_POINTS,
  HE_BFV_PLAIN_MODULUS = 65537,
  HE_BFV_LEVELS = 9,
  HE_BFV_MODULUS_BITS = 420, /* at the top level, rounded up */
  HE_BFV_LEAST_LEVEL = 2,    /* where slices are kept, decrypted and handed over */
  HE_BFV_MOST_TOTAL = 32768
};

#define HE_BFV_SIGMA 3.2

/* A polynomial modulo one prime. The padding keeps the same part of many rows in different sets of
 * a cache. */
typedef struct {
  _Alignas(64) double at[HE_BFV_DEGREE];
  double padding[264];
} he_bfv_row;

/* In memory a slice is an array of pointers: to the rows of c0, and then to those of c1. */
typedef double *const *he_bfv_rows;

static inline void he_bfv_point_at(double **pointers, he_bfv_row *rows, size_t count) {
  for (size_t i = 0; i < count; i++)
    pointers[i] = rows[i].at;
}

enum {
  HE_BFV_RESIDUE_BYTES = 6,
  HE_BFV_ROW_BYTES = HE_BFV_RESIDUE_BYTES * HE_BFV_DEGREE,
  HE_BFV_POLYNOMIAL_BYTES = HE_BFV_LEVELS * HE_BFV_ROW_BYTES,
  HE_BFV_KEPT_BYTES = 2 * HE_BFV_LEAST_LEVEL * HE_BFV_ROW_BYTES,
  /* This engine's parts of the three keys. */
  HE_BFV_SECRET_KEY_BYTES = HE_BFV_DEGREE / 4,
  HE_BFV_PUBLIC_KEY_BYTES = HE_SEED_BYTES + HE_BFV_POLYNOMIAL_BYTES,
  HE_BFV_EVAL_KEY_BYTES = HE_SEED_BYTES + HE_BFV_LEVELS * HE_BFV_POLYNOMIAL_BYTES
};

static inline uint64_t he_bfv_run_bytes(he_packing packing, uint64_t count) {
  return packing == HE_PACKED_SLICES_SECRET   ? HE_SEED_BYTES + count * HE_BFV_POLYNOMIAL_BYTES
         : packing == HE_PACKED_SLICES_PUBLIC ? count * 2 * HE_BFV_POLYNOMIAL_BYTES
                                              : count * HE_BFV_KEPT_BYTES;
}

/* The domains of the streams, apart from those of the lattice engine, which has the same seeds. */
enum {
  /* Under a stored, public seed; this value is part of the format. */
  HE_BFV_STREAM_MASK = 7,
  /* Under the caller's secret seed. */
  HE_BFV_STREAM_STORED_SEED = 32,
  HE_BFV_STREAM_SECRET,
  HE_BFV_STREAM_NOISE /* plus the he_kind of what is made */
};

#endif
