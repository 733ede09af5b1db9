/* A harness for each parser of ours. scripts/fuzz runs them, and test_corpus replays their seeds.
 */
#ifndef TESTS_FUZZ_TARGETS_H
#define TESTS_FUZZ_TARGETS_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <he/he.h>

/* True if the parser accepted the bytes. It aborts if a promise is broken. */
typedef bool fuzz_fn(const uint8_t *bytes, size_t size);
/* Writes into a folder that exists. */
typedef void fuzz_seeds_fn(const char *folder);

/* A seed's name begins with "good" or "bad", for how the parser must take it. */
typedef struct {
  const char *name;
  fuzz_fn *run;
  fuzz_seeds_fn *write_seeds; /* NULL if they are the files in corpus/NAME */
} fuzz_target;

/* From index 0 until NULL. */
const fuzz_target *fuzz_target_at(size_t index);

fuzz_fn fuzz_program, fuzz_type, fuzz_value, fuzz_bristol, fuzz_parameters, fuzz_key,
    fuzz_ciphertexts, fuzz_pieces, fuzz_csv, fuzz_score, fuzz_genotypes, fuzz_panel, fuzz_sites;
fuzz_seeds_fn fuzz_write_keys, fuzz_write_ciphertexts, fuzz_write_slices, fuzz_write_pieces;

_Noreturn void fuzz_fail(const char *promise, const char *file, int line);
#define promise(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))

/* With one thread. */
he_evaluator *fuzz_evaluator(void);
/* Reads the bytes, which must outlive it. */
FILE *fuzz_stream(const void *bytes, size_t size);
void fuzz_write_file(const char *path, const void *bytes, size_t size);

#endif
