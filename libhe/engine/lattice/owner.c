/* Encryption and decryption. No branch or index depends on a key, a plain bit or noise. */
#include "engine/owner.h"

#include <math.h>
#include <string.h>

#include "base/float_state.h"
#include "base/memory.h"
#include "engine/lattice/keygen.h"
#include "engine/lattice/runs.h"
#include "engine/lattice/stored.h"
#include "engine/packed/owner.h"
#include "engine/sample.h"
#include "engine/tasks.h"
#include "kernel/torus_transform.h"

/* The fresh bits that share a mask. Other runs are cut into tasks of the same size. */
enum { BLOCK = HE_TORUS_DEGREE };

typedef struct {
  he_kind kind;
  const uint8_t *packed_part; /* as stored */
  he_gaussian noise;
  he_torus_quad secret;
  he_torus_spectrum secret_spectrum;
  /* Of a public key: polynomial p of its row r is polynomial r of column p. */
  he_torus_quad columns[HE_TORUS_LANES];
  he_torus_roots roots;
} owner_key;

static size_t blocks_of(size_t count) {
  return (count + BLOCK - 1) / BLOCK;
}

static size_t bits_in_block(size_t count, size_t block) {
  return HE_MIN(count - block * BLOCK, BLOCK);
}

static he_status expand_public_key(owner_key *key, const uint8_t *stored, he_error *error) {
  const he_seed seed = he_lattice_stored_seed(stored);
  he_stream masks;
  he_stream_open(&masks, &seed);
  for (size_t row = 0; row < HE_TORUS_RANK; row++) {
    const size_t first = row * HE_TORUS_DEGREE;
    he_stream_seek(&masks, HE_LATTICE_STREAM_PUBLIC_MASK, row, 0);
    for (size_t column = 0; column < HE_TORUS_RANK; column++)
      he_stream_read_u32(&masks, &key->columns[column].at[first], HE_TORUS_DEGREE);
    he_lattice_load_words(&key->columns[HE_TORUS_RANK].at[first],
                          stored + HE_SEED_BYTES + 4 * first, HE_TORUS_DEGREE);
  }
  return he_stream_close(&masks, error);
}

static he_status expand_key(owner_key *key, const he_params *params, const uint8_t *stored,
                            he_error *error) {
  HE_TRY(he_gaussian_init(&key->noise, he_lattice_sigma(params, HE_LATTICE_LARGE_SIGMA), error));
  he_torus_roots_init(&key->roots);
  if (key->kind == HE_PUBLIC_KEY)
    return expand_public_key(key, stored, error);
  he_spread_bits(key->secret.at, stored, HE_LATTICE_LARGE);
  he_torus_forward(&key->secret_spectrum, &key->secret, &key->roots);
  return HE_OK;
}

static void close_key(void *key) {
  if (key)
    he_free_secret(key, sizeof(owner_key));
}

static he_status open_key(void **out, he_kind kind, const he_params *params, const uint8_t *stored,
                          he_work *work) {
  owner_key *key = he_alloc_aligned(1, sizeof *key);
  if (!key)
    return HE_FAIL_MEMORY(&work->error);
  memset(key, 0, sizeof *key);
  key->kind = kind;
  key->packed_part = stored + he_lattice_packed_part_at(params, kind);
  const fenv_t state = he_float_enter();
  const he_status status = expand_key(key, params, stored, &work->error);
  he_float_leave(&state);
  if (status == HE_OK)
    *out = key;
  else
    close_key(key);
  return status;
}

typedef struct {
  const owner_key *key;
  uint8_t *packed;
  const uint8_t *plain;
  size_t count;
} encryption;

typedef struct {
  he_torus_quad mask;
  uint32_t bodies[BLOCK];
  he_torus_product_scratch product;
} secret_scratch;

static void encrypt_secret_block(const void *context, he_engine_tools *tools, size_t block) {
  const encryption *job = context;
  const owner_key *key = job->key;
  secret_scratch *scratch = tools->scratch;
  const size_t first = block * BLOCK, count = bits_in_block(job->count, block);
  for (size_t i = 0; i < count; i++)
    scratch->bodies[i] = (uint32_t)job->plain[first + i] << (32 - HE_LATTICE_SECRET_FINE_BITS);
  he_lattice_expand(scratch->mask.at, HE_LATTICE_LARGE, &tools->masks, HE_LATTICE_STREAM_BLOCK_MASK,
                    block);
  he_torus_add_inner_product(scratch->bodies, &scratch->mask, &key->secret_spectrum, &key->roots,
                             &scratch->product);
  he_stream_seek(&tools->secrets, HE_LATTICE_STREAM_BIT_NOISE, block, 0);
  he_add_gaussian(scratch->bodies, count, &key->noise, &tools->secrets);
  he_lattice_store_words(job->packed + HE_SEED_BYTES + 4 * first, scratch->bodies, count);
}

typedef struct {
  uint8_t random_bits[HE_LATTICE_LARGE / 8];
  he_torus_quad factors, sum;
  he_torus_spectrum factor_spectrum;
  he_torus_product_scratch product;
} public_scratch;

/* Each coefficient is the difference of two random bits. With a mean of 0, the factors do not add
 * up the key's own noise into a bias that every block would share. */
static void draw_factors(public_scratch *scratch, he_stream *secrets) {
  he_stream_read(secrets, scratch->random_bits, sizeof scratch->random_bits);
  he_spread_bits(scratch->factors.at, scratch->random_bits, HE_LATTICE_LARGE);
  he_stream_read(secrets, scratch->random_bits, sizeof scratch->random_bits);
  he_spread_bits(scratch->sum.at, scratch->random_bits, HE_LATTICE_LARGE);
  for (size_t i = 0; i < HE_LATTICE_LARGE; i++)
    scratch->factors.at[i] -= scratch->sum.at[i];
}

/* Sums the key's rows, each times a fresh small polynomial, and adds noise to all of that. The
 * noise of neighbours is correlated, so each bit gets a public random sign, to be added with. */
static void encrypt_public_block(const void *context, he_engine_tools *tools, size_t block) {
  const encryption *job = context;
  const owner_key *key = job->key;
  public_scratch *scratch = tools->scratch;
  const size_t count = bits_in_block(job->count, block);
  uint8_t *stored = job->packed + he_lattice_public_block_at(HE_PACKED_FINE_PUBLIC, block);
  uint8_t *signs = stored + HE_LATTICE_MASK_BYTES;
  uint32_t *bodies = scratch->sum.at + HE_LATTICE_LARGE;

  he_stream_seek(&tools->secrets, HE_LATTICE_STREAM_BLOCK, block, 0);
  he_stream_read(&tools->secrets, signs, HE_LATTICE_SIGN_BYTES);
  draw_factors(scratch, &tools->secrets);
  he_torus_forward(&scratch->factor_spectrum, &scratch->factors, &key->roots);

  memset(&scratch->sum, 0, sizeof scratch->sum);
  for (size_t column = 0; column < HE_TORUS_LANES; column++)
    he_torus_add_inner_product(&scratch->sum.at[column * HE_TORUS_DEGREE], &key->columns[column],
                               &scratch->factor_spectrum, &key->roots, &scratch->product);
  he_add_gaussian(scratch->sum.at, HE_LATTICE_LARGE + count, &key->noise, &tools->secrets);
  for (size_t i = 0; i < count; i++) {
    const uint32_t sign = 1 - 2 * (uint32_t)(signs[i / 8] >> i % 8 & 1);
    bodies[i] += sign * job->plain[block * BLOCK + i] << (32 - HE_LATTICE_PUBLIC_FINE_BITS);
  }
  he_lattice_store_words(stored, scratch->sum.at, HE_LATTICE_LARGE);
  he_lattice_store_words(signs + HE_LATTICE_SIGN_BYTES, bodies, count);
}

static he_status encrypt_bits(const void *key, he_packing packing, uint8_t *packed,
                              const uint8_t *plain, size_t count, const he_seed *seed,
                              he_work *work) {
  const encryption job = {.key = key, .packed = packed, .plain = plain, .count = count};
  HE_VERIFY((job.key->kind == HE_SECRET_KEY) ==
            (packing == HE_PACKED_FINE_SECRET || packing == HE_PACKED_SLICES_SECRET));
  if (he_packing_is_sliced(packing))
    return he_bfv_encrypt(job.key->packed_part, packing, packed, plain, count, seed, work);
  he_engine_tasks tasks = {.run = encrypt_public_block,
                           .context = &job,
                           .count = blocks_of(count),
                           .scratch_bytes = sizeof(public_scratch),
                           .secret_seed = seed};
  he_seed mask_seed;
  if (job.key->kind == HE_SECRET_KEY) {
    HE_TRY(he_seed_derive(&mask_seed, seed, HE_LATTICE_STREAM_STORED_SEED, HE_CIPHERTEXTS,
                          &work->error));
    memcpy(packed, mask_seed.bytes, HE_SEED_BYTES);
    tasks.run = encrypt_secret_block;
    tasks.scratch_bytes = sizeof(secret_scratch);
    tasks.mask_seed = &mask_seed;
  }
  return he_engine_run_tasks(&tasks, work);
}

typedef struct {
  const owner_key *key;
  const he_packed *run;
  uint8_t *plain;
  uint32_t *largest_noise; /* of each block */
} decryption;

/* Of numbers under 2^31. */
static uint32_t larger(uint32_t a, uint32_t b) {
  return a ^ ((a ^ b) & -((a - b) >> 31));
}

static void decrypt_block(const void *context, he_engine_tools *tools, size_t block) {
  const decryption *job = context;
  he_lattice_bit *bit = tools->scratch;
  he_lattice_run_reader reader;
  he_lattice_run_reader_init(&reader);
  const size_t first = block * BLOCK;
  uint32_t largest = 0;
  for (size_t i = first; i < first + bits_in_block(job->run->count, block); i++) {
    he_lattice_unpack(bit, &reader, job->run, i);
    const uint32_t phase =
        bit->body - he_lattice_masked_sum(bit->mask, job->key->secret.at, HE_LATTICE_LARGE);
    const uint32_t quarters = (phase + HE_LATTICE_EIGHTH) / HE_LATTICE_QUARTER;
    const uint32_t noise = phase - quarters * HE_LATTICE_QUARTER, negative = noise >> 31;
    job->plain[i] = quarters & 1;
    largest = larger(largest, (noise ^ -negative) + negative);
  }
  job->largest_noise[block] = largest;
  tools->masks.failed |= reader.status != HE_OK;
}

static he_status decrypt_bits(const void *key, uint8_t *plain, double *noise_bits,
                              const he_packed *run, he_work *work) {
  if (he_packing_is_sliced(run->packing))
    return he_bfv_decrypt(((const owner_key *)key)->packed_part, plain, noise_bits, run, work);
  const size_t blocks = blocks_of(run->count);
  const decryption job = {key, run, plain, he_alloc(blocks, sizeof(uint32_t))};
  if (!job.largest_noise)
    return HE_FAIL_MEMORY(&work->error);
  const he_engine_tasks tasks = {.run = decrypt_block,
                                 .context = &job,
                                 .count = blocks,
                                 .scratch_bytes = sizeof(he_lattice_bit)};
  const he_status status = he_engine_run_tasks(&tasks, work);
  if (status == HE_OK && noise_bits) {
    uint32_t largest = 1;
    for (size_t block = 0; block < blocks; block++)
      largest = larger(largest, job.largest_noise[block]);
    *noise_bits = log2(largest);
  }
  he_free_secret(job.largest_noise, blocks * sizeof(uint32_t));
  return status;
}

const he_owner he_lattice_owner = {.keygen = he_lattice_keygen,
                                   .open = open_key,
                                   .close = close_key,
                                   .encrypt = encrypt_bits,
                                   .decrypt = decrypt_bits};
