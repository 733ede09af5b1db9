/* Parameters: which engine, its numbers, and what the layers above may know of them. */
#ifndef HE_ENGINE_PARAMS_H
#define HE_ENGINE_PARAMS_H

#include "base/error.h"
#include "base/gate.h"

enum { HE_MAX_NUMBERS = 12, HE_MAX_ATTACKS = 12, HE_MAX_SLOTS = 1024 };

/* The noise state of a stored bit, whose history is forgotten. Only its engine reads it. */
typedef uint64_t he_bound;

/* How a run of encrypted bits is laid out in bytes. The values are stored in files. */
typedef enum {
  HE_PACKED_WHOLE = 0,       /* results: each bit by itself, one after another */
  HE_PACKED_SECRET = 1,      /* fresh from the secret key: a seed and a correction for each bit */
  HE_PACKED_PUBLIC = 2,      /* fresh from the public key */
  HE_PACKED_FINE_SECRET = 3, /* the same two at a fine scale, which tallies can sum */
  HE_PACKED_FINE_PUBLIC = 4,
  HE_PACKED_SHORT = 5, /* HE_PACKED_FINE_SECRET in an eighth less room, with more noise */
  /* Each item of these runs is a slice: one bit for each of slices.slots rows. */
  HE_PACKED_SLICES_SECRET = 6,
  HE_PACKED_SLICES_PUBLIC = 7,
  HE_PACKED_SLICES = 8, /* results, with a bound for each */
  HE_PACKINGS
} he_packing;

static inline bool he_packing_is_sliced(he_packing packing) {
  return packing >= HE_PACKED_SLICES_SECRET;
}

/* What the layers know of circuits on slices. All is 0 if the keys have no part for them. */
typedef struct {
  uint32_t slots, modulus; /* t, a prime */
  uint32_t most_total;     /* of a sum over slots that can be handed over */
  /* The most noise, in bits, of a slice that is kept, so that its slots can be read; and of each
   * term of a total, with or without a mask, if their weights add up to at most most_total. With
   * weights that add up to less, a term may have log2(most_total / their sum) bits more. */
  double kept_noise, totalled_noise;
  double hand_over_cost; /* of one slot or one bit of a total, in the units of gate_cost */
  he_bound slot_bound;   /* of the bit that a slot is read as */
} he_slice_limits;

/* A tally is a sum of different fresh bits of one packing, each times a small public weight, made
 * with no denoise. It fits if the magnitudes of the weights add up to less than 2^bits, and either
 * each is 1 or their squares add up to at most `most_squares`. */
typedef struct {
  unsigned bits; /* 0 if the packing has no tallies */
  uint32_t most_squares;
  int32_t bit_weight; /* a lone fresh bit with this weight is an ordinary bit */
} he_tally_limits;

typedef struct he_engine he_engine;
typedef struct he_server he_server;
typedef struct he_slice_server he_slice_server;

/* Plain data, copied by value. The engine, its numbers and the slots determine all the rest. */
struct he_params {
  const he_engine *engine;
  uint64_t numbers[HE_MAX_NUMBERS]; /* as stored in files; the unused ones are 0 */
  unsigned slots;

  const char *name; /* the preset with these numbers, or "custom" */
  const he_server *server;
  const he_slice_server *slice_server;   /* NULL if there are no slices */
  size_t bit_bytes;                      /* of one bit in memory; a multiple of 64 */
  size_t key_bytes[HE_EVAL_KEY + 1];     /* of each kind of key as stored, without its container */
  unsigned batch;                        /* the most denoising gates worth running in one call */
  unsigned gate_denoises[HE_GATE_KINDS]; /* 1 if the gate counts as a denoise */
  double gate_cost[HE_GATE_KINDS];       /* rough seconds, the same on every machine */
  double batch_cost; /* more, once for each batch; halved where an idle thread shares one gate */
  he_bound fresh[HE_PACKINGS];                /* of a new bit; under HE_PACKED_WHOLE, of a mask */
  he_packing encrypted_by[HE_PUBLIC_KEY + 1]; /* what each kind of key writes */
  he_tally_limits tally[HE_PACKINGS];
  he_slice_limits slices;
  double threshold_bits, limit_bits;
  uint64_t derived[24]; /* the engine's own */
};

static inline he_bound he_params_secret_bound(const he_params *params) {
  return params->fresh[params->encrypted_by[HE_SECRET_KEY]];
}

static inline bool he_params_have_tallies(const he_params *params) {
  return params->tally[params->encrypted_by[HE_SECRET_KEY]].bits > 0;
}

static inline bool he_params_have_slices(const he_params *params) {
  return params->slices.slots > 0;
}

/* The rows that share a ciphertext of this packing. */
static inline uint32_t he_packing_slots(const he_params *params, he_packing packing) {
  return he_packing_is_sliced(packing) ? params->slices.slots : params->slots;
}

struct he_engine {
  const char *name;
  uint32_t stored_id;
  /* Files may hold this engine's presets and nothing else. */
  bool presets_only;
  /* From index 0 until NULL. */
  const char *(*preset_name)(size_t index);
  /* Sets the numbers of a preset at out->slots, or says why it cannot have that many. */
  he_status (*preset_numbers)(he_params *out, size_t index, he_error *error);
  /* The name of a preset that had these numbers in an earlier release, or NULL. Single values are
   * computed on as under today's numbers. The function may be NULL. */
  const char *(*earlier_preset)(const he_params *params);
  /* Checks numbers and slots, which may come from a hostile file, and fills in every later field
   * but the name. It takes well under a millisecond. */
  he_status (*derive)(he_params *params, he_error *error);
  /* As he_params_number. */
  const char *(*number)(const he_params *params, size_t index, double *value);
  /* At least one, in any order. */
  size_t (*attacks)(const he_params *params, he_attack out[HE_MAX_ATTACKS]);
  /* The size of `count` bits, which is at least 1 and below 2^32. */
  uint64_t (*packed_bytes)(const he_params *params, he_packing packing, uint64_t count);
  /* Turns a run of HE_PACKED_FINE_SECRET into HE_PACKED_SHORT, in place. NULL if it has neither. */
  void (*shorten)(uint8_t *packed, size_t count);
};

/* A run of encrypted bits, as stored. `bytes` has the size that packed_bytes gives. */
typedef struct {
  he_packing packing;
  size_t count;
  const uint8_t *bytes;
} he_packed;

#endif
