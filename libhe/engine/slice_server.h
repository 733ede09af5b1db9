/* The server's half of an engine for slices: its noise model, its costs and its gates.
 *
 * A slice has a level. A higher one has more room for noise, and costs more. */
#ifndef HE_ENGINE_SLICE_SERVER_H
#define HE_ENGINE_SLICE_SERVER_H

#include "base/work.h"
#include "engine/params.h"

enum { HE_SLICE_MOST_LEVELS = 9, HE_SLICE_MOST_ROWS = 57, HE_SLICE_MOST_SUMMED = 32 };

/* The bound of a stored slice is log2 of its noise, times this. */
#define HE_SLICE_BOUND_STEPS 65536.0
/* An output may have this many bits more than he_slice_limits says, for its last roundings. */
#define HE_SLICE_NOISE_SLACK 0.05

/* Noise is a norm, so that of a sum is at most the sum of its terms' noises, each times the
 * magnitude of its weight. Its unit is the same at every level. */
typedef struct {
  unsigned least_level, top_level;
  double product_gain, mask_gain; /* of a factor's noise */
  double most_product_weight;     /* of the magnitudes in one tensor */
  /* What is added at each level. A fresh slice has its stored noise times `fresh`. */
  struct {
    double fresh, plain, drop, relinearise;
  } at[HE_SLICE_MOST_LEVELS + 1];
} he_slice_noise_model;

/* A value is a slice, a factor or a tensor. */
typedef enum {
  HE_SLICE_LOAD,        /* a stored slice; a fresh one has noise `fresh` */
  HE_SLICE_LOAD_MASK,   /* a mask as a slice, with noise `plain` */
  HE_SLICE_DROP,        /* a slice to a lower level; adds `drop` */
  HE_SLICE_EXTEND,      /* a slice to a factor */
  HE_SLICE_MULTIPLY,    /* pairs of factors to a tensor; the first operand may be a lone tensor */
  HE_SLICE_RELINEARISE, /* spoils a tensor; adds `relinearise`, and `drop` if the level falls */
  HE_SLICE_APPLY_MASK,  /* a slice times a mask */
  HE_SLICE_COMBINE,     /* up to HE_SLICE_MOST_SUMMED slices, and `argument`, which adds `plain` */
  HE_SLICE_KEEP,        /* a slice at the least level, to bytes */
  HE_SLICE_TOTAL /* slices at the least level, with or without masks, to `argument` whole bits */
} he_slice_gate;

typedef struct {
  he_slice_gate gate;
  uint8_t level, to; /* of the operands, and of the result */
  uint32_t count;    /* of the operands */
  uint32_t argument;
} he_slice_form;

/* A value is rows of row_bytes each, aligned to 64, which need not be next to each other. */
typedef double *const *he_slice_rows;

/* Only products and HE_SLICE_COMBINE have weights. */
typedef struct {
  he_slice_rows left, right;
  const uint8_t *mask;
  int32_t weight;
} he_slice_operand;

typedef struct {
  he_slice_form form;
  const he_slice_operand *operands;
  he_slice_rows out;
  uint8_t *bytes;       /* the output, if it is no value */
  const he_packed *run; /* to load slice `argument` from */
  const uint8_t *mask;  /* to load */
} he_slice_call;

struct he_slice_server {
  size_t row_bytes;
  void (*noise_model)(he_slice_noise_model *out);
  /* Of its result. */
  unsigned (*rows)(const he_slice_form *form);
  /* In the units of gate_cost. */
  double (*cost)(const he_slice_form *form);
  /* The seconds that one of those units takes on one thread of this machine. It needs no key. */
  he_status (*time_unit)(double *seconds, he_work *work);
  /* What the key and the threads' scratch take beyond he_server's memory_bytes. */
  double (*memory_bytes)(unsigned threads, bool multiplies);

  /* The key and the scratch are he_server's. This expands what products need, once for a key. */
  he_status (*prepare_products)(const void *key, he_work *work);
  /* Runs one gate, or several of HE_SLICE_COMBINE at one level, which is faster if they share
   * operands. Fails with HE_ERR_MEMORY or HE_ERR_SYSTEM. */
  he_status (*run)(const void *key, void *scratch, const he_slice_call *calls, size_t count);
};

#endif
