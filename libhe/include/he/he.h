/* libhe: arithmetic on encrypted integers.
 *
 * Conventions
 *  - Arguments come as evaluator, outputs, inputs. A length follows its buffer.
 *  - A call that fails returns why, leaves a sentence in he_message() and leaves its outputs as
 *    they were. Outputs may alias inputs.
 *  - A handle from he_X_new, or through a pointer to a pointer, is yours to give to he_X_free,
 *    which accepts NULL. A returned const pointer is borrowed, until its handle is changed or
 *    freed. A call copies what it needs of its arguments, unless it says that one must outlive it.
 *  - A function with no he_status to return gives 0, false or NULL for a NULL handle or an index
 *    out of range.
 *  - There is no global state. Threads may share a handle while they only pass it as const; an
 *    evaluator serves one thread at a time.
 *  - A type is text: "i8", "u32", an inclusive range such as "0..1023" or "0.0..200.0", "bool",
 *    "{F,M}", "date", "duration" or "text64". An int64_t or an mpz_t is always a type's integer, as
 *    he_value_kind says: 683 for 68.3.
 *  - Enumerations keep their values, and may grow.
 */
#ifndef HE_HE_H
#define HE_HE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <gmp.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define HE_API __attribute__((visibility("default")))
#define HE_CALL HE_API __attribute__((warn_unused_result)) he_status
#else
#define HE_API
#define HE_CALL he_status
#endif

typedef enum he_status {
  HE_OK = 0,
  HE_ERR_ARGUMENT = 1,   /* a NULL handle, a malformed type, a call out of order */
  HE_ERR_PROGRAM = 2,    /* a mistake in a program or a circuit */
  HE_ERR_RANGE = 3,      /* a value outside its type */
  HE_ERR_PARAMS = 4,     /* an unknown preset, or parameters that cannot work */
  HE_ERR_LIMIT = 5,      /* past a stated limit, or too large for this machine's memory */
  HE_ERR_MEMORY = 6,     /* an allocation failed */
  HE_ERR_KEY = 7,        /* no key, the wrong key, or a key of the wrong kind */
  HE_ERR_FORMAT = 8,     /* stored bytes that are damaged, foreign or do not belong together */
  HE_ERR_IO = 9,         /* a file could not be read or written, or must not be replaced */
  HE_ERR_CANCELLED = 10, /* the progress callback said stop */
  HE_ERR_SYSTEM = 11,    /* the random generator or the cipher failed */
  HE_ERR_NA = 12,        /* the value that was decrypted is NA */
  HE_ERR_NOISE = 13      /* an experiment with no denoise decrypted wrongly */
} he_status;

/* What a type's integers stand for. */
typedef enum he_value_kind {
  HE_NUMBER = 0,   /* themselves, over 10 to the power of the type's places */
  HE_BOOL = 1,     /* false and true, as 0 and 1 */
  HE_CATEGORY = 2, /* the type's texts in strcmp order, from 0 */
  HE_DATE = 3,     /* days since 1970-01-01 */
  HE_DURATION = 4, /* seconds */
  HE_TEXT = 5      /* "text64": up to 64 bytes, the first highest, padded with zeros */
} he_value_kind;

typedef struct he_evaluator he_evaluator; /* settings, counters and the last message */
typedef struct he_params he_params;       /* an engine and its numbers */
typedef struct he_key he_key;             /* a secret, a public or an evaluation key */
typedef struct he_type he_type;           /* a range of integers, and what they stand for */
typedef struct he_int he_int;             /* one integer, encrypted or public */
typedef struct he_program he_program;     /* source text or a Bristol circuit */
typedef struct he_cost he_cost;           /* what a run would take */
typedef struct he_table he_table;         /* named single values, or columns of them */
typedef struct he_encoder he_encoder;     /* encrypts rows into a table */
typedef struct he_job he_job;             /* a program applied to tables */

HE_API const char *he_version(void);

/* ---- The evaluator ------------------------------------------------------------------------ */

/* NULL if memory ran out. */
HE_API he_evaluator *he_evaluator_new(void);
HE_API void he_evaluator_free(he_evaluator *ev);

/* The key to compute with. It must be an evaluation key, and outlive its use here. The first
 * evaluator to be given a key expands it for all the others. */
HE_CALL he_evaluator_set_key(he_evaluator *ev, const he_key *eval_key);
/* At most 1,024. The default, 0, is OpenMP's: one for each core. Counts depend on it only for
 * single values on secure-128, where more threads get shallower circuits of more denoises. */
HE_CALL he_evaluator_set_threads(he_evaluator *ev, unsigned threads);
HE_API unsigned he_evaluator_threads(const he_evaluator *ev);
/* Moves the denoise threshold of later runs and dry runs, in the units of he_noise_bound. Any from
 * he_params_noise_denoised to he_params_noise_limit gives right results, and others are refused.
 * NULL parameters restore the default. */
HE_CALL he_evaluator_set_threshold(he_evaluator *ev, const he_params *params, double bits);
/* Uses no vector kernel, even where the processor has one. Keys and files work either way, and
 * results have the same values, though on the lattice engine not the same bytes. */
HE_API void he_evaluator_set_portable(he_evaluator *ev, bool portable);
/* Draws all later keys and encryptions from `seed`: repeatable, and so no secret at all. */
HE_API void he_evaluator_seed_insecure(he_evaluator *ev, uint64_t seed);

/* How fresh ciphertexts are stored on secure-128. Results are the same either way. */
typedef enum he_layout {
  /* Packed for a table of over 256 rows, if the keys can and it is not too wide; else compact. */
  HE_LAYOUT_AUTOMATIC = 0,
  HE_LAYOUT_COMPACT = 1, /* four bytes a bit, and a gate for each row */
  /* A ciphertext holds one bit of 16,384 rows, and a gate serves them all. It takes 0.88 MB, or
   * twice that under the public key, and a row or a single value may take 400 MB. */
  HE_LAYOUT_PACKED = 2,
  HE_LAYOUT_MIXED = 3 /* only from he_table_layout */
} he_layout;

/* For all later encoders, single values and sketches. Those fail if they cannot be packed. */
HE_CALL he_evaluator_set_layout(he_evaluator *ev, he_layout layout);

/* Is told how much of a long call is done, from 0 to 1, on any thread but one at a time.
 * Returning false cancels the call. It must not use the evaluator or the call's key. */
typedef bool he_progress_fn(void *context, double done);
HE_API void he_evaluator_set_progress(he_evaluator *ev, he_progress_fn *progress, void *context);

/* Sees every bit that he_program_run or an operation makes, in order; they then use one thread.
 * `gate` is "input", "constant", "not", "xor", "and", "sum", "carry" or "denoise", and
 * `denoises` counts those so far in the call. `bit` lives until the callback returns. It must not
 * use this evaluator: measure noise with another. */
typedef void he_observer_fn(void *context, const char *gate, uint64_t denoises, const he_int *bit);
HE_API void he_evaluator_set_observer(he_evaluator *ev, he_observer_fn *observer, void *context);

/* Why the last failed call failed. */
HE_API const char *he_message(const he_evaluator *ev);
/* The bytes [begin, end) of the program's text that the message is about; false if none. */
HE_API bool he_message_span(const he_evaluator *ev, size_t *begin, size_t *end);

typedef enum he_figure {
  HE_DENOISES = 0,
  HE_FULL_ADDERS = 1,     /* half adders too */
  HE_AND_GATES = 2,       /* outside adders */
  HE_XOR_GATES = 3,       /* outside adders */
  HE_EVAL_SECONDS = 4,    /* wall-clock time */
  HE_DENOISE_SECONDS = 5, /* the share of HE_EVAL_SECONDS that went to denoising */
  HE_MEMORY_BYTES = 6,    /* of a cost only: key, circuit and ciphertexts, at the run's peak */
  HE_OUTPUT_BYTES = 7,    /* of a cost only: the results, stored */
  HE_BITS = 8,            /* of a cost only: the width of the (first) result */
  HE_PRODUCTS = 9,        /* of two packed ciphertexts, each of which holds 16,384 rows */
  HE_HAND_OVERS = 10,     /* single bits, and bits of totals, taken out of packed ciphertexts */
  HE_DEPTH = 11           /* no total: the longest chain of denoises in any one circuit */
} he_figure;

/* A total since the evaluator was made or reset. A reset leaves the key and the settings. */
HE_API double he_evaluator_figure(const he_evaluator *ev, he_figure figure);
HE_API void he_evaluator_reset(he_evaluator *ev);

/* ---- Parameters --------------------------------------------------------------------------- */

/* The presets, from index 0 until NULL. Only "secure-128" protects real data. */
HE_API const char *he_preset_name(size_t index);
/* `slots` is how many rows of a table share a ciphertext: 1, or more on the integer engine. */
HE_CALL he_params_preset(he_evaluator *ev, he_params **out, const char *name, unsigned slots);
/* The integer engine with your own numbers, or the reason why they cannot denoise. The first three
 * are the bits of fresh noise, of the secret and of a ciphertext. */
HE_CALL he_params_custom(he_evaluator *ev, he_params **out, uint64_t rho, uint64_t eta,
                         uint64_t gamma, uint64_t hints, unsigned slots);
HE_API void he_params_free(he_params *params);

HE_API const char *he_params_name(const he_params *params);   /* a preset's, or "custom" */
HE_API const char *he_params_engine(const he_params *params); /* "integer" or "lattice" */
HE_API unsigned he_params_slots(const he_params *params);
/* The engine's numbers, from index 0 until NULL: gives the name, and sets the value. */
HE_API const char *he_params_number(const he_params *params, size_t index, double *value);
/* The cost of the cheapest known attack, rounded down. */
HE_API unsigned he_params_security_bits(const he_params *params);
/* True if that is at least 128 bits, so that they protect real data. */
HE_API bool he_params_is_secure(const he_params *params);
/* In the units of he_noise_bound. A bit over the threshold is denoised before its noise can spread
 * through several products, and no bit passes the limit. */
HE_API double he_params_noise_threshold(const he_params *params);
HE_API double he_params_noise_limit(const he_params *params);
HE_API double he_params_noise_denoised(const he_params *params);

/* Callers allocate it, so it will never gain a field. */
typedef struct he_attack {
  const char *name;  /* static */
  const char *basis; /* static: where the figure comes from */
  double bits;       /* log2 of the processor cycles or operations, rounded down */
} he_attack;

/* Fills up to `capacity` attacks, cheapest first, and returns how many there are. */
HE_API size_t he_params_attacks(const he_params *params, he_attack *out, size_t capacity);
/* The same for any numbers of the integer scheme, even those that cannot denoise. */
HE_CALL he_integer_attacks(he_evaluator *ev, size_t *count, he_attack *out, size_t capacity,
                           uint64_t rho, uint64_t eta, uint64_t gamma, uint64_t hints);

/* ---- Keys --------------------------------------------------------------------------------- */

typedef enum he_kind {
  HE_SECRET_KEY = 1, /* encrypts and decrypts; never leaves its owner */
  HE_PUBLIC_KEY = 2, /* encrypts */
  HE_EVAL_KEY = 3,   /* computes */
  HE_CIPHERTEXTS = 4
} he_kind;

/* Pass NULL for a public or an evaluation key that you do not need; it cannot be made later. */
HE_CALL he_keygen(he_evaluator *ev, he_key **secret_key, he_key **public_key, he_key **eval_key,
                  const he_params *params);
/* Wipes a secret key. */
HE_API void he_key_free(he_key *key);
HE_API he_kind he_key_kind(const he_key *key);
HE_API const he_params *he_key_params(const he_key *key);
/* 32 hex digits, the same for three keys made together and for all that they encrypt. A public or
 * an evaluation key loads only if it matches them. A key of format 1 has "v1:" before its digits,
 * which bind nothing. */
HE_API const char *he_key_fingerprint(const he_key *key);
/* The size of a stored key. */
HE_API uint64_t he_params_key_bytes(const he_params *params, he_kind kind);

/* ---- Types -------------------------------------------------------------------------------- */

HE_CALL he_type_new(he_evaluator *ev, he_type **out, const char *text);
HE_API void he_type_free(he_type *type);
HE_API const he_type *he_type_of_int(const he_int *x);
HE_API const he_type *he_type_of_column(const he_table *table, size_t column);

HE_API he_value_kind he_type_kind(const he_type *type);
HE_API unsigned he_type_places(const he_type *type);
/* True for decimals and the results of column functions, whose quotients are true ones. */
HE_API bool he_type_is_real(const he_type *type);
/* True if each value has an encrypted bit that says whether it is NA. */
HE_API bool he_type_is_nullable(const he_type *type);
/* A category's texts, from the integer 0 until NULL. */
HE_API const char *he_type_category(const he_type *type, size_t integer);

/* The integer for a text such as 68.3, 1e-3, Yes, F, 2020-01-31 or 7:15:00, or HE_ERR_RANGE. A
 * longer decimal is rounded half away from zero. `scale` multiplies a number, and lets a whole type
 * round it too. `date_format` is strptime's. Those two and `rounded` may be NULL. */
HE_CALL he_value_parse(he_evaluator *ev, mpz_t out, bool *rounded, const he_type *type,
                       const char *text, const char *scale, const char *date_format);
/* A value as `he decrypt` prints it. Returns the size that it needs, and writes nothing into less.
 */
HE_API size_t he_value_print(char *out, size_t size, const he_type *type, const mpz_t value);
/* Suggests a type that holds the texts, read as above, and all of `base`, which may be NULL. Types
 * are public, so its new bounds are round. HE_ERR_RANGE if the texts are of no one kind. */
HE_CALL he_type_fit(he_evaluator *ev, char *out, size_t size, const char *base,
                    const char *const *texts, size_t count, const char *scale,
                    const char *date_format);

/* ---- Integers ----------------------------------------------------------------------------- */

/* An integer with no value yet, to receive a result. NULL if memory ran out. */
HE_API he_int *he_int_new(void);
HE_API void he_int_free(he_int *x);
HE_CALL he_copy(he_evaluator *ev, he_int *out, const he_int *x);

/* `key` is the secret or the public key. The type is public. NULL means i64 on secure-128, and on
 * insecure parameters the fewest two's-complement bits that hold the value. */
HE_CALL he_encrypt(he_evaluator *ev, he_int *out, const he_key *key, const char *type,
                   int64_t value);
HE_CALL he_encrypt_mpz(he_evaluator *ev, he_int *out, const he_key *key, const char *type,
                       const mpz_t value);
/* From text, as he_value_parse reads it. It needs a type. */
HE_CALL he_encrypt_text(he_evaluator *ev, he_int *out, const he_key *key, const char *type,
                        const char *text);
/* These fail with HE_ERR_NA if the value is NA, which a fresh one never is. */
HE_CALL he_decrypt(he_evaluator *ev, int64_t *out, const he_key *secret_key, const he_int *x);
HE_CALL he_decrypt_mpz(he_evaluator *ev, mpz_t out, const he_key *secret_key, const he_int *x);
HE_CALL he_decrypt_text(he_evaluator *ev, char *out, size_t size, const he_key *secret_key,
                        const he_int *x);

/* A public operand, which makes operations cheaper. Where all operands are public, so is the
 * result, and no key is needed; he_full_adder alone always encrypts. A public integer has no
 * declared width, even after he_cast, and cannot be stored. */
HE_CALL he_constant(he_evaluator *ev, he_int *out, int64_t value);
HE_CALL he_constant_mpz(he_evaluator *ev, he_int *out, const mpz_t value);

HE_API const char *he_int_type(const he_int *x);
HE_API size_t he_int_bits(const he_int *x);

/* log2 of the public bound on the noise of x's noisiest bit. */
HE_API double he_noise_bound(const he_int *x);
/* log2 of the largest true noise in x. It is as secret as the key. */
HE_CALL he_noise_measure(he_evaluator *ev, double *out, const he_key *secret_key, const he_int *x);
/* Denoises every bit. Operations do this by themselves where they must. */
HE_CALL he_denoise(he_evaluator *ev, he_int *out, const he_int *x);

/* Results are exact: each has the fewest bits that hold its range. he_cast wraps. */
HE_CALL he_add(he_evaluator *ev, he_int *out, const he_int *a, const he_int *b);
HE_CALL he_sub(he_evaluator *ev, he_int *out, const he_int *a, const he_int *b);
HE_CALL he_mul(he_evaluator *ev, he_int *out, const he_int *a, const he_int *b);
/* As in C for whole values; a real quotient has 4 places. Dividing by 0 gives NA, which later
 * operations pass on. A public zero divisor is an error. */
HE_CALL he_div(he_evaluator *ev, he_int *out, const he_int *a, const he_int *b);
HE_CALL he_rem(he_evaluator *ev, he_int *out, const he_int *a, const he_int *b);
HE_CALL he_pow(he_evaluator *ev, he_int *out, const he_int *a, unsigned exponent);
HE_CALL he_neg(he_evaluator *ev, he_int *out, const he_int *a);
HE_CALL he_abs(he_evaluator *ev, he_int *out, const he_int *a);
/* Of a whole value, the floor of the root, or 0 if it is negative. */
HE_CALL he_sqrt(he_evaluator *ev, he_int *out, const he_int *a);
HE_CALL he_min(he_evaluator *ev, he_int *out, const he_int *a, const he_int *b);
HE_CALL he_max(he_evaluator *ev, he_int *out, const he_int *a, const he_int *b);
HE_CALL he_cast(he_evaluator *ev, he_int *out, const he_int *a, const char *type); /* iN or uN */

/* These give 0 or 1, and take any value but 0 as true. On "u1" they are the bit gates. */
HE_CALL he_lt(he_evaluator *ev, he_int *out, const he_int *a, const he_int *b);
HE_CALL he_le(he_evaluator *ev, he_int *out, const he_int *a, const he_int *b);
HE_CALL he_gt(he_evaluator *ev, he_int *out, const he_int *a, const he_int *b);
HE_CALL he_ge(he_evaluator *ev, he_int *out, const he_int *a, const he_int *b);
HE_CALL he_eq(he_evaluator *ev, he_int *out, const he_int *a, const he_int *b);
HE_CALL he_ne(he_evaluator *ev, he_int *out, const he_int *a, const he_int *b);
HE_CALL he_logical_and(he_evaluator *ev, he_int *out, const he_int *a, const he_int *b);
HE_CALL he_logical_or(he_evaluator *ev, he_int *out, const he_int *a, const he_int *b);
HE_CALL he_logical_not(he_evaluator *ev, he_int *out, const he_int *a);
HE_CALL he_select(he_evaluator *ev, he_int *out, const he_int *condition, const he_int *if_true,
                  const he_int *if_false);
/* Of three bits, each 0 or 1. */
HE_CALL he_full_adder(he_evaluator *ev, he_int *sum, he_int *carry, const he_int *a,
                      const he_int *b, const he_int *c);

/* Bitwise, in two's complement. he_complement is -a - 1, and he_shr floors. */
HE_CALL he_and(he_evaluator *ev, he_int *out, const he_int *a, const he_int *b);
HE_CALL he_or(he_evaluator *ev, he_int *out, const he_int *a, const he_int *b);
HE_CALL he_xor(he_evaluator *ev, he_int *out, const he_int *a, const he_int *b);
HE_CALL he_complement(he_evaluator *ev, he_int *out, const he_int *a);
HE_CALL he_shl(he_evaluator *ev, he_int *out, const he_int *a, const he_int *count);
HE_CALL he_shr(he_evaluator *ev, he_int *out, const he_int *a, const he_int *count);
/* These need a width that was declared, by a type or by he_cast. */
HE_CALL he_rotl(he_evaluator *ev, he_int *out, const he_int *a, const he_int *count);
HE_CALL he_rotr(he_evaluator *ev, he_int *out, const he_int *a, const he_int *count);
HE_CALL he_popcount(he_evaluator *ev, he_int *out, const he_int *a);
HE_CALL he_clz(he_evaluator *ev, he_int *out, const he_int *a);
HE_CALL he_ctz(he_evaluator *ev, he_int *out, const he_int *a);

/* ---- Programs: parse, declare the inputs, compile once, run many times -------------------- */

enum {
  /* Each literal becomes an input, for its owner to encrypt: see he_program_literal. */
  HE_ENCRYPT_LITERALS = 1,
  /* Every name that the program binds becomes an output too, after its own outputs. */
  HE_OUTPUT_NAMES = 2,
  /* An input that is declared by an example alone gives its size away, even on secure-128. */
  HE_FEWEST_BITS = 4
};

/* `wrap` is NULL for exact arithmetic, or the iN or uN that every result wraps to. */
HE_CALL he_program_parse(he_evaluator *ev, he_program **out, const char *text, size_t bytes,
                         const char *wrap, unsigned flags);
/* Either Bristol format. Inputs are in1, in2 and so on, unsigned and already declared. */
HE_CALL he_program_parse_bristol(he_evaluator *ev, he_program **out, const char *text,
                                 size_t bytes);
HE_API void he_program_free(he_program *program);

/* The inputs, in order of first use. An encrypted literal is named by its text. The type is NULL
 * until it is declared. */
HE_API size_t he_program_inputs(const he_program *program);
HE_API const char *he_program_input_name(const he_program *program, size_t input);
HE_API const char *he_program_input_type(const he_program *program, size_t input);
/* False unless the input stands for a literal, which needs no declaration. */
HE_API bool he_program_literal(const he_program *program, size_t input, mpz_t value);

/* Gives a named input its type. `example` may be NULL; otherwise it must lie in the type. With
 * no type, the input has the wrap type, or else the fewest bits that hold `example`, which
 * compiling for secure-128 widens to i64. After any declaration, compile the program again. */
HE_CALL he_program_declare(he_evaluator *ev, he_program *program, const char *name,
                           const char *type, const mpz_t example);
/* Gives it the type of `like`. A public `like` makes the input that constant. */
HE_CALL he_program_declare_like(he_evaluator *ev, he_program *program, const char *name,
                                const he_int *like);
enum { HE_DEFAULT_DECIMALS = 4 };
/* The places of real quotients, roots, exp, log and logistic. Compile it again. */
HE_CALL he_program_set_decimals(he_evaluator *ev, he_program *program, unsigned decimals);
/* Builds the cheapest circuit for these parameters. It needs no key. */
HE_CALL he_program_compile(he_evaluator *ev, he_program *program, const he_params *params);

HE_API size_t he_program_outputs(const he_program *program);
HE_API const char *he_program_output_name(const he_program *program, size_t output);
HE_API const char *he_program_output_type(const he_program *program, size_t output); /* compiled */
HE_API size_t he_program_output_bits(const he_program *program, size_t output);      /* likewise */

/* An input's type may be narrower than declared. One that may be NA needs he_program_declare_like.
 */
HE_CALL he_program_run(he_evaluator *ev, he_int *const *outputs, size_t output_count,
                       const he_program *program, const he_int *const *inputs, size_t input_count);
/* The same compiled program on plain numbers, by an interpreter that does not use its circuit: a
 * check on the other. Values are their types' integers. A NULL input is NA, and an output that is
 * NA gives HE_ERR_NA. `divided_by_zero` serves programs that wrap, and may be NULL. */
HE_CALL he_program_interpret(he_evaluator *ev, const mpz_ptr *outputs, size_t output_count,
                             bool *divided_by_zero, const he_program *program,
                             const mpz_srcptr *inputs, size_t input_count);
/* Checks a run's decrypted outputs against that interpreter, where NULL is NA and an approximation
 * may be off in its last place. *first_wrong is output_count if all are right. */
HE_CALL he_program_verify(he_evaluator *ev, size_t *first_wrong, const he_program *program,
                          const mpz_srcptr *outputs, size_t output_count, const mpz_srcptr *inputs,
                          size_t input_count);
/* The compiled circuit in Bristol Fashion. Free it with he_bytes_free. */
HE_CALL he_program_export_bristol(he_evaluator *ev, void **bytes, size_t *size,
                                  const he_program *program);

/* A dry run, with no key. `inputs` gives the noise to start from; NULL means fresh from the
 * secret key. Counts are exact; seconds are estimated for this machine and ev's threads. */
HE_CALL he_program_cost(he_evaluator *ev, he_cost **out, const he_program *program,
                        const he_int *const *inputs, size_t input_count);
HE_API void he_cost_free(he_cost *cost);
/* Part 0 is the whole. The others are its operators, and their counts add up to it. */
HE_API size_t he_cost_parts(const he_cost *cost);
HE_API double he_cost_figure(const he_cost *cost, size_t part, he_figure figure);
/* The operator, such as "*" or "sqrt", and the bytes [begin, end) of its expression. */
HE_API const char *he_cost_operator(const he_cost *cost, size_t part, size_t *begin, size_t *end);
/* HE_ERR_LIMIT if this process may not use that much memory. A run checks for itself; this is for
 * asking before the keys are made. */
HE_CALL he_cost_check_memory(he_evaluator *ev, const he_cost *cost);

/* ---- The integer scheme, laid open -------------------------------------------------------- */

/* The p of a secret key (its first slot's), or the x0 of any other. */
HE_CALL he_key_integer(he_evaluator *ev, mpz_t out, const he_key *key);
/* The ciphertext p q + noise of one bit of x, from 0 for the lowest. */
HE_CALL he_int_ciphertext(he_evaluator *ev, mpz_t out, const he_int *x, size_t bit);

/* A key of the somewhat homomorphic scheme, which never denoises: for study, and no protection.
 * It takes any 0 < rho < eta < gamma, with eta up to 16,384 and gamma up to 2^28. */
typedef struct he_experiment he_experiment;
HE_CALL he_experiment_new(he_evaluator *ev, he_experiment **out, uint64_t rho, uint64_t eta,
                          uint64_t gamma);
HE_API void he_experiment_free(he_experiment *experiment);
HE_API mpz_srcptr he_experiment_secret(const he_experiment *experiment);  /* p */
HE_API mpz_srcptr he_experiment_modulus(const he_experiment *experiment); /* x0 */
/* Sees every bit in order, as he_observer_fn does. `overflows` if its noise passed p/2. */
typedef void he_experiment_fn(void *context, const char *gate, const mpz_t ciphertext,
                              double bound_bits, bool overflows);
/* Encrypts, computes and decrypts a program that was compiled for any integer preset. Values are as
 * for he_program_interpret. A wrong output is HE_ERR_NOISE, whose message has both values and the
 * first bit to overflow, counted from 1. `observer` may be NULL. */
HE_CALL he_experiment_run(he_evaluator *ev, const mpz_ptr *outputs, bool *is_na,
                          size_t output_count, const he_experiment *experiment,
                          const he_program *program, const mpz_srcptr *inputs, size_t input_count,
                          he_experiment_fn *observer, void *context);

/* ---- Tables ------------------------------------------------------------------------------- */

/* Named single values, to store together or to give to a job. */
HE_CALL he_table_of_values(he_evaluator *ev, he_table **out, const char *const *names,
                           const he_int *const *values, size_t count);
/* A table's shape with nothing in it, for he_job_cost. `rows` of 0 means single values. */
HE_CALL he_table_sketch(he_evaluator *ev, he_table **out, const he_params *params, uint64_t rows,
                        const char *const *names, const char *const *types, size_t count);
/* The same, for rows as he_encoder_set_public_missing makes them. */
HE_CALL he_table_sketch_public_missing(he_evaluator *ev, he_table **out, const he_params *params,
                                       uint64_t rows, const char *const *names,
                                       const char *const *types, size_t count);
/* A sketch of `like` as if it were encrypted again under `params`, with its labels. */
HE_CALL he_table_sketch_like(he_evaluator *ev, he_table **out, const he_params *params,
                             const he_table *like);
HE_API void he_table_free(he_table *table);

HE_API const he_params *he_table_params(const he_table *table);
HE_API const char *he_table_fingerprint(const he_table *table);
HE_API uint64_t he_table_bytes(const he_table *table); /* stored */
/* Compact, packed or mixed. */
HE_API he_layout he_table_layout(const he_table *table);
/* True for single values, which count as one row. */
HE_API bool he_table_is_single(const he_table *table);
HE_API uint64_t he_table_rows(const he_table *table);
HE_API size_t he_table_columns(const he_table *table);
HE_API const char *he_table_column_name(const he_table *table, size_t column);
HE_API const char *he_table_column_type(const he_table *table, size_t column);
/* The text given to he_encoder_add_column; "" if none. */
HE_API const char *he_table_column_scale(const he_table *table, size_t column);
/* A cell means its integer divided by 10 to this power. */
HE_API unsigned he_table_column_places(const he_table *table, size_t column);
/* The cells that anyone can see to be missing. A nullable column may have more. */
HE_API uint64_t he_table_column_missing(const he_table *table, size_t column);
HE_API double he_table_column_noise(const he_table *table, size_t column); /* he_noise_bound */
/* How many public labels each row has, and their headings. */
HE_API size_t he_table_labels(const he_table *table);
HE_API const char *he_table_label_name(const he_table *table, size_t label);
/* The first of those; NULL if there is none. */
HE_API const char *he_table_label_heading(const he_table *table);
HE_API const char *he_table_note(const he_table *table);

/* One of a table's single values, with its type. */
HE_CALL he_table_value(he_evaluator *ev, he_int *out, const he_table *table, const char *name);

/* Receives each row in order. A missing cell is NULL, and so is the label if there are none.
 * Both live until the callback returns. Returning false cancels. */
typedef bool he_row_fn(void *context, const char *label, const mpz_srcptr *cells, size_t count);
HE_CALL he_table_decrypt(he_evaluator *ev, const he_key *secret_key, const he_table *table,
                         he_row_fn *row, void *context);
/* The same for rows with any number of labels. */
typedef bool he_labelled_row_fn(void *context, const char *const *labels, const mpz_srcptr *cells,
                                size_t count);
HE_CALL he_table_decrypt_labelled(he_evaluator *ev, const he_key *secret_key, const he_table *table,
                                  he_labelled_row_fn *row, void *context);

typedef enum he_element {
  HE_INT64S = 0,  /* int64_t: the type's integers */
  HE_DOUBLES = 1, /* double: those over 10^places, as in 68.3; NaN is missing */
  HE_TEXTS = 2    /* const char *: as he_value_parse reads them; NULL is missing */
} he_element;

/* A whole column. Callers allocate it, so it will never gain a field. */
typedef struct he_array {
  he_element element;
  void *values;
  bool *missing; /* true for each missing cell; may be NULL */
} he_array;

/* Fills an array for each column, but for those whose `values` are NULL. A double is the nearest.
 * Only a category gives texts, which are the table's. An NA among integers with no mask is
 * HE_ERR_NA. After a failure the arrays may be partly filled. */
HE_CALL he_table_decrypt_arrays(he_evaluator *ev, const he_array *columns, size_t count,
                                size_t rows, const he_key *secret_key, const he_table *table);
/* All the labels, row by row, each with a zero after it. Free them with he_bytes_free. */
HE_CALL he_table_export_labels(he_evaluator *ev, void **bytes, size_t *size, const he_table *table);

/* Rows stream to `path`, or to memory if it is NULL. `label_heading` and `note` are public, and
 * may be NULL. `key` must outlive the encoder. */
HE_CALL he_encoder_new(he_evaluator *ev, he_encoder **out, const he_key *key, const char *path,
                       const char *label_heading, const char *note);
/* Columns come before rows. `scale` records the unit, or is NULL: tables pool only if it is the
 * same text. */
HE_CALL he_encoder_add_column(he_evaluator *ev, he_encoder *encoder, const char *name,
                              const char *type, const char *scale);
/* This and the two settings below also come before rows. It gives each row one more label, up to
 * 16. */
HE_CALL he_encoder_add_label(he_evaluator *ev, he_encoder *encoder, const char *heading);
/* Each row gets the cell that was given for the row above: NA in the first row, and wherever a
 * label changes. Columns count from 0. */
HE_CALL he_encoder_set_lag(he_evaluator *ev, he_encoder *encoder, size_t column);
/* Lets the server see which cells are missing, which saves a bit a cell and some gates. */
HE_CALL he_encoder_set_public_missing(he_evaluator *ev, he_encoder *encoder, bool is_public);
/* A NULL cell is missing. `label` is NULL unless there is a heading. The encoder can go on after a
 * row that it refuses, but not after a failure to encrypt or to write. */
HE_CALL he_encoder_add_row(he_evaluator *ev, he_encoder *encoder, const char *label,
                           const mpz_srcptr *cells, size_t count);
HE_CALL he_encoder_add_labelled_row(he_evaluator *ev, he_encoder *encoder,
                                    const char *const *labels, size_t label_count,
                                    const mpz_srcptr *cells, size_t count);
/* Adds many rows, or none if it refuses one. It only reads the arrays. A labels[i][row] that is
 * NULL or empty is "NA". A double counts as its shortest decimal. `date_format` is for texts, or
 * NULL. */
HE_CALL he_encoder_add_arrays(he_evaluator *ev, he_encoder *encoder,
                              const char *const *const *labels, size_t label_count,
                              const he_array *columns, size_t count, size_t rows,
                              const char *date_format);
/* How many of a column's doubles and texts have been rounded. */
HE_API uint64_t he_encoder_rounded(const he_encoder *encoder, size_t column);
/* Until this succeeds, nothing is at `path`. `out` may be NULL. */
HE_CALL he_encoder_finish(he_evaluator *ev, he_table **out, he_encoder *encoder);
HE_API void he_encoder_free(he_encoder *encoder);

/* ---- Jobs: a program over tables ---------------------------------------------------------- */

/* Tables with the same columns are stacked, and single values join every row; under a column
 * function, tables of single values with the same names are a row each. The program needs no
 * declarations. It and the tables must outlive the job. Means, real quotients, roots and
 * the like have `decimals` places. */
HE_CALL he_job_new(he_evaluator *ev, he_job **out, const he_program *program,
                   const he_table *const *tables, size_t count, unsigned decimals);
enum {
  HE_OVERALL = 1, /* column functions make no groups */
  HE_JOIN = 2 /* tables stand side by side: they have other columns, and the same rows and labels */
};

/* The same, but column functions group by the names in `by`: headings of labels, or encrypted
 * columns of bools or categories. With none, and no HE_OVERALL, every label groups. */
HE_CALL he_job_new_by(he_evaluator *ev, he_job **out, const he_program *program,
                      const he_table *const *tables, size_t count, unsigned decimals,
                      const char *const *by, size_t by_count, unsigned flags);
HE_API void he_job_free(he_job *job);
/* Marks an output as fixed point: its integer stands for that divided by 10^places. */
HE_CALL he_job_set_places(he_evaluator *ev, he_job *job, size_t output, unsigned places);
HE_CALL he_job_cost(he_evaluator *ev, he_cost **out, const he_job *job);

/* Results go to `path`, or to memory if it is NULL. With a `checkpoint` folder, each chunk is
 * kept there when it is done, and those already there are not computed again. */
HE_CALL he_job_start(he_evaluator *ev, he_job *job, const char *path, const char *checkpoint);
/* Computes all that is left. Until this succeeds, nothing is at `path`. `out` may be NULL. */
HE_CALL he_job_finish(he_evaluator *ev, he_table **out, he_job *job);

/* To share the work: the same job on any machine computes a chunk, and the started one accepts
 * the bytes, in rising order of the chunks that it lacks. Free them with he_bytes_free. */
HE_API uint64_t he_job_chunks(const he_job *job);
HE_API bool he_job_has_chunk(const he_job *job, uint64_t chunk);
HE_CALL he_job_compute_chunk(he_evaluator *ev, void **bytes, size_t *size, he_job *job,
                             uint64_t chunk);
HE_CALL he_job_accept_chunk(he_evaluator *ev, he_job *job, const void *bytes, size_t size);
/* A median or a quantile takes several passes over the rows, each with all the chunks. The calls
 * above are about the pass that a job is in, and he_job_finish does any others by itself. To share
 * those too, the started job ends each but the last with he_job_next_pass, and the other jobs enter
 * the new pass with its bytes. Free them with he_bytes_free. */
HE_API uint64_t he_job_passes(const he_job *job);
HE_CALL he_job_next_pass(he_evaluator *ev, void **bytes, size_t *size, he_job *job);
HE_CALL he_job_enter_pass(he_evaluator *ev, he_job *job, const void *bytes, size_t size);

/* ---- Weighted sums along each row --------------------------------------------------------- */

/* Public weights for a row's stored bits: millions of them, where a program could hold thousands.
 * Bits count from 0 through all the columns but texts, each from its lowest bit to any NA bit. */
typedef struct he_weights he_weights;

/* Each weight will be its integer divided by 10^places. */
HE_CALL he_weights_new(he_evaluator *ev, he_weights **out, unsigned places);
/* Weighs the unsigned number in `bits` bits, at most 64. They lie above all that came before. */
HE_CALL he_weights_add(he_evaluator *ev, he_weights *weights, uint64_t first_bit, unsigned bits,
                       const mpz_t weight);
HE_API void he_weights_free(he_weights *weights);

/* A column of results. Callers allocate it, so it will never gain a field. */
typedef struct he_weighted_sum {
  const char *name;
  const he_weights *weights;
  /* The sum is rounded to these, half away from zero. So may one be that is short of the half by
   * under a thousandth of the last place. */
  unsigned places;
  mpz_srcptr above; /* NULL, or the result is only whether the rounded sum's integer is greater */
  const he_weights *condition; /* NULL, or whole weights: the result is NA if theirs is... */
  uint64_t least;              /* ...a sum under this */
} he_weighted_sum;

/* Makes a table with the rows' labels, their text columns and the sums. No cell may be publicly
 * missing. `out`, `path` and `checkpoint` are as for a job. */
HE_CALL he_table_weigh(he_evaluator *ev, he_table **out, const char *path, const char *checkpoint,
                       const he_table *table, const he_weighted_sum *sums, size_t count);
HE_CALL he_table_weigh_cost(he_evaluator *ev, he_cost **out, const he_table *table,
                            const he_weighted_sum *sums, size_t count);

/* Stores public bytes with a table, such as what its bits stand for: once, after the columns. */
HE_CALL he_encoder_attach(he_evaluator *ev, he_encoder *encoder, const void *bytes, size_t size);
/* Those bytes, or NULL and 0. Free them with he_bytes_free. */
HE_CALL he_table_attachment(he_evaluator *ev, void **bytes, size_t *size, const he_table *table);

/* ---- Storage ------------------------------------------------------------------------------ */

/* Files are written whole or not at all, and synced. A key replaces nothing, and only its owner may
 * read a secret key. Anything else replaces only an empty file or one of its own kind; if it is
 * finished and then cannot take its name, the call fails and the message says where it is kept.
 * Buffers hold the same bytes as files. */
HE_CALL he_key_save(he_evaluator *ev, const char *path, const he_key *key);
HE_CALL he_key_load(he_evaluator *ev, he_key **out, const char *path);
HE_CALL he_key_export(he_evaluator *ev, void **bytes, size_t *size, const he_key *key);
HE_CALL he_key_import(he_evaluator *ev, he_key **out, const void *bytes, size_t size);

/* A loaded table is checked whole, then read a chunk at a time from the open file. */
HE_CALL he_table_save(he_evaluator *ev, const char *path, const he_table *table);
HE_CALL he_table_load(he_evaluator *ev, he_table **out, const char *path);
HE_CALL he_table_export(he_evaluator *ev, void **bytes, size_t *size, const he_table *table);
HE_CALL he_table_import(he_evaluator *ev, he_table **out, const void *bytes, size_t size);

/* An integer is stored as a table of one single value, named "value". Loading takes any such
 * table, as he_table_value does. */
HE_CALL he_int_save(he_evaluator *ev, const char *path, const he_int *x);
HE_CALL he_int_load(he_evaluator *ev, he_int *out, const char *path);
HE_CALL he_int_export(he_evaluator *ev, void **bytes, size_t *size, const he_int *x);
HE_CALL he_int_import(he_evaluator *ev, he_int *out, const void *bytes, size_t size);

/* What a file of ours holds, from its header alone. */
HE_CALL he_file_kind(he_evaluator *ev, he_kind *out, const char *path);
/* Writes any bytes with the same care. An exported key, table or circuit is of its own kind; other
 * bytes are of one kind with a file that has the same first line. */
HE_CALL he_bytes_save(he_evaluator *ev, const char *path, const void *bytes, size_t size);
/* The same for a secret, such as measured noise: only its owner may read the file. Its kind is
 * the files that begin with `heading`. */
HE_CALL he_bytes_save_private(he_evaluator *ev, const char *path, const void *bytes, size_t size,
                              const char *heading);
/* For asking before long work. It writes nothing, and fails as he_bytes_save_private would or, if
 * `heading` is NULL, as he_table_save would. */
HE_CALL he_path_check(he_evaluator *ev, const char *path, const char *heading);
/* Wipes and frees an exported buffer. */
HE_API void he_bytes_free(void *bytes, size_t size);

#ifdef __cplusplus
}
#endif

#endif
