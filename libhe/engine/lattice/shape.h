/* The lattice engine's dimensions, and where things lie in its stored forms. */
#ifndef HE_ENGINE_LATTICE_SHAPE_H
#define HE_ENGINE_LATTICE_SHAPE_H

#include "base/random.h"
#include "engine/packed/shape.h"
#include "engine/params.h"
#include "kernel/torus.h"

/* The places in params->numbers. Tests can shrink n, and the packed degree is 0 in keys that have
 * no packed part. No other can vary. */
enum {
  HE_LATTICE_SMALL_DIMENSION,
  HE_LATTICE_SMALL_SIGMA,
  HE_LATTICE_RANK,
  HE_LATTICE_DEGREE,
  HE_LATTICE_LARGE_SIGMA,
  HE_LATTICE_BOOTSTRAP_BASE_BITS,
  HE_LATTICE_BOOTSTRAP_LEVELS,
  HE_LATTICE_SWITCH_BASE_BITS,
  HE_LATTICE_SWITCH_LEVELS,
  HE_LATTICE_TORUS_BITS,
  HE_LATTICE_PACKED_DEGREE,
  HE_LATTICE_NUMBERS
};

enum {
  HE_LATTICE_MAX_SMALL = 739,
  HE_LATTICE_LARGE = HE_TORUS_RANK * HE_TORUS_DEGREE,
  HE_LATTICE_POLYNOMIAL_BYTES = 4 * HE_TORUS_DEGREE,
  HE_LATTICE_MASK_BYTES = 4 * HE_LATTICE_LARGE,
  HE_LATTICE_WHOLE_BYTES = HE_LATTICE_MASK_BYTES + 4,
  /* An evaluation key is a seed, the key switch's bodies, and the bootstrap's. */
  HE_LATTICE_SWITCH_BODIES_AT = HE_SEED_BYTES,
  HE_LATTICE_BOOTSTRAP_BODIES_AT = HE_LATTICE_SWITCH_BODIES_AT + 4 * HE_TORUS_SWITCH_ROWS,
  /* A public key's encryption is blocks of a mask, N signs and up to N bodies. */
  HE_LATTICE_SIGN_BYTES = HE_TORUS_DEGREE / 8,
  /* The packed part of an evaluation key is the hand-over's bodies, and the relinearisation key. */
  HE_LATTICE_PACKED_RANK = HE_BFV_DEGREE / HE_TORUS_DEGREE,
  HE_LATTICE_HAND_OVER_ROWS = HE_TORUS_LEVELS * HE_LATTICE_PACKED_RANK
};

/* A bit m is the phase m/4, on a torus of 2^32 steps. */
enum { HE_LATTICE_QUARTER = 1 << 30, HE_LATTICE_EIGHTH = 1 << 29 };

/* A fresh bit m is the phase m/2^F, so that many can be summed before the phase wraps. */
enum { HE_LATTICE_SECRET_FINE_BITS = 16, HE_LATTICE_PUBLIC_FINE_BITS = 12 };

/* A short run keeps the top 28 bits of each body. */
enum { HE_LATTICE_SHORT_BITS = 28 };

static inline bool he_lattice_is_fine_secret(he_packing packing) {
  return packing == HE_PACKED_FINE_SECRET || packing == HE_PACKED_SHORT;
}

/* F, for a run. Fresh bits of format 1 are at the scale of results. */
static inline unsigned he_lattice_scale_bits(he_packing packing) {
  return he_lattice_is_fine_secret(packing) ? HE_LATTICE_SECRET_FINE_BITS
         : packing == HE_PACKED_FINE_PUBLIC ? HE_LATTICE_PUBLIC_FINE_BITS
                                            : 2;
}

/* The domains of the streams. Each (seed, domain, index) serves one purpose. */
enum {
  /* Under a stored, public seed; these values are part of the format. */
  HE_LATTICE_STREAM_BIT_MASK = 1,
  HE_LATTICE_STREAM_PUBLIC_MASK = 2,
  HE_LATTICE_STREAM_SWITCH_MASK = 3,
  HE_LATTICE_STREAM_BOOTSTRAP_MASK = 4,
  HE_LATTICE_STREAM_BLOCK_MASK = 5,
  HE_LATTICE_STREAM_HAND_OVER_MASK = 6,
  /* Under the caller's secret seed. */
  HE_LATTICE_STREAM_STORED_SEED = 16,
  HE_LATTICE_STREAM_SECRET,
  HE_LATTICE_STREAM_BIT_NOISE,
  HE_LATTICE_STREAM_PUBLIC_NOISE,
  HE_LATTICE_STREAM_SWITCH_NOISE,
  HE_LATTICE_STREAM_BOOTSTRAP_NOISE,
  HE_LATTICE_STREAM_BLOCK,
  HE_LATTICE_STREAM_HAND_OVER_NOISE
};

/* One encrypted bit, under the large key S. Its phase is body - <mask, S>. */
typedef struct {
  _Alignas(64) uint32_t mask[HE_LATTICE_LARGE];
  uint32_t body;
} he_lattice_bit;

static inline size_t he_lattice_small_dimension(const he_params *params) {
  return (size_t)params->numbers[HE_LATTICE_SMALL_DIMENSION];
}

/* Where a key's packed part begins, or the key ends if it has none. */
static inline size_t he_lattice_packed_part_at(const he_params *params, he_kind kind) {
  const size_t bootstrap_rows = he_lattice_small_dimension(params) * HE_TORUS_ROWS;
  return kind == HE_SECRET_KEY ? HE_LATTICE_LARGE / 8
         : kind == HE_PUBLIC_KEY
             ? HE_SEED_BYTES + HE_TORUS_RANK * HE_LATTICE_POLYNOMIAL_BYTES
             : HE_LATTICE_BOOTSTRAP_BODIES_AT + bootstrap_rows * HE_LATTICE_POLYNOMIAL_BYTES;
}

static inline size_t he_lattice_relinearisation_at(const he_params *params) {
  return he_lattice_packed_part_at(params, HE_EVAL_KEY) +
         (size_t)HE_LATTICE_HAND_OVER_ROWS * HE_LATTICE_POLYNOMIAL_BYTES;
}

/* HE_LATTICE_SMALL_SIGMA or HE_LATTICE_LARGE_SIGMA, as a fraction of the torus. */
double he_lattice_sigma(const he_params *params, size_t which);

#endif
