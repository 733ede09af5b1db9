/* The server's half of an engine: its noise model and its gates. Nothing here takes a secret. */
#ifndef HE_ENGINE_SERVER_H
#define HE_ENGINE_SERVER_H

#include "base/work.h"
#include "engine/params.h"

enum { HE_NOISE_MAX_WORDS = 340, HE_MAX_BATCH = 16, HE_GATE_FITS = -1 };

/* A wire's noise state within one circuit is an array of words that only its engine reads. The
 * first word is the number of words, itself included. */
typedef uint64_t he_noise;

/* A gate to plan. */
typedef struct {
  he_gate gate;          /* any but HE_GATE_INPUT */
  const he_noise *in[3]; /* the same pointer twice is the same ciphertext twice */
  bool feeds_product;    /* its noise would spread through products, so the threshold applies too */
  uint32_t source;       /* names any noise that the gate makes; no two gates share one */
} he_noise_query;

/* A gate to run. No output aliases an input or another output. */
typedef struct {
  he_gate gate; /* any but HE_GATE_INPUT */
  uint32_t argument;
  const void *in[3];
  void *out[2];
  /* Differs for every gate of every run, so that equal inputs need not give equal noise. */
  uint64_t salt;
} he_gate_call;

/* A bit of a fresh run or, in a run of HE_PACKED_WHOLE, an earlier tally; and its weight. */
typedef struct {
  const he_packed *run;
  uint32_t index;
  int32_t weight;
} he_tally_term;

/* The sum of the terms and the offset, which is never negative. See he_tally_limits. */
typedef struct {
  he_packing packing; /* of the fresh bits in it */
  uint32_t offset;
  he_tally_term *terms;
  size_t count;
} he_tally;

struct he_server {
  /* The noise model is pure. Each `out` has room for HE_NOISE_MAX_WORDS. */

  /* Whether a bound from a file is one that this engine could have made and can still denoise. */
  bool (*bound_is_valid)(const he_params *params, he_bound bound);
  /* log2 of the largest noise that the bound allows. */
  double (*bound_bits)(const he_params *params, he_bound bound);
  /* The state of an input, which may be correlated with any other input. */
  void (*noise_of_bound)(const he_params *params, he_noise *out, he_bound bound);
  /* Rounds up, and is valid. */
  he_bound (*bound_of_noise)(const he_params *params, const he_noise *noise);
  /* Sets the outputs' states, each of which can still be denoised, and returns HE_GATE_FITS; or
   * returns which input to denoise first. It never names one that is fresh from a denoise, and a
   * denoise or a rotation always fits. */
  int (*noise_of_gate)(const he_params *params, he_noise *const out[2],
                       const he_noise_query *query);

  /* What an open key and the threads' scratch take, with the kernels that `portable` chooses. */
  double (*memory_bytes)(const he_params *params, unsigned threads, bool portable);
  /* Estimates each gate on one thread of this machine, with no key, in about 0.1 s at most. */
  he_status (*time_gates)(const he_params *params, double seconds[HE_GATE_KINDS], he_work *work);

  /* Expands a stored evaluation key. `params` and `stored` outlive it, and threads may share it.
   * It keeps to the kernels that work->portable chose. */
  he_status (*open)(void **key, const he_params *params, const uint8_t *stored, he_work *work);
  void (*close)(void *key);
  const char *(*kernel_name)(const void *key);
  /* One thread's working memory, which the calls below need. NULL if memory ran out. */
  void *(*scratch_new)(const void *key);
  void (*scratch_free)(void *scratch);

  /* A bit in memory is params->bit_bytes of plain data, aligned to 64. */

  /* HE_ERR_FORMAT if the bytes are no ciphertext. Of a slice it gives one slot, as a bit whose
   * bound is slices.slot_bound; other runs take no notice of `slot`. */
  he_status (*unpack)(const void *key, void *scratch, void *bit, const he_packed *run, size_t index,
                      size_t slot);
  /* As one bit of HE_PACKED_WHOLE. */
  void (*pack)(const void *key, uint8_t *out, const void *bit);
  /* A bit whose slot j is on[j], 0 or 1. Its bound is params->fresh[HE_PACKED_WHOLE]. */
  he_status (*mask)(const void *key, void *scratch, void *bit, const uint8_t *on);
  /* Sets `bit` to a tally, which only HE_GATE_READ_OUT and `pack` may read. It is quickest with
   * neighbours in a run next to each other. NULL if no packing has tallies. */
  he_status (*tally)(void *bit, const he_tally *tally);
  /* Runs one gate, or up to params->batch that all count as denoises. A long call may offer
   * OpenMP tasks to the enclosing team; it opens no parallel region. */
  he_status (*run)(const void *key, void *scratch, const he_gate_call *calls, size_t count);
};

#endif
