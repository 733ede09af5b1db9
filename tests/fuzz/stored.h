/* What the targets for stored objects share: keys, and files whose checksums are repaired, so that
 * changes reach what lies behind those. */
#ifndef TESTS_FUZZ_STORED_H
#define TESTS_FUZZ_STORED_H

#include "base/container.h"
#include "targets.h"

/* The integer engine with tiny numbers, the same with slots, and the tiny lattice without and with
 * its packed part. */
enum { INTEGERS, TWO_SLOTS, LATTICE, SLICES, FAMILIES };

/* Keys made together, and a value under them. They are the same in every process. */
typedef struct {
  he_key *keys[HE_EVAL_KEY + 1];
  he_int *value;
} family;

const family *family_at(size_t index);
/* Of the fingerprint in a file's header; NULL for any other. */
const family *family_of(const uint8_t *file, size_t size);

/* Changed bytes may well fail later, but only with a message. */
void attempt(const he_evaluator *ev, he_status status);

/* Slices take megabytes, among which a mutation would never find the few bytes that are parsed. So
 * an input may have a *gap*: a mark and a count, which stand for so many zeros. */
void put_gap(he_buffer *out, size_t zeros);
he_buffer fill_gaps(const uint8_t *bytes, size_t size);
/* Frames the same header and sections anew. A section that runs past the end is cut to fit. */
he_buffer repair(const uint8_t *bytes, size_t size);

/* Writes the bytes as a good seed, and their first half as a bad one. */
void write_seed(const char *folder, const char *name, size_t number, const void *bytes,
                size_t size);

/* Columns x and y, with some cells missing. Labelled rows have them publicly so. */
he_table *encrypt_rows(he_evaluator *ev, const he_key *key, size_t rows, bool labelled);

#endif
