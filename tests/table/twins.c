#include "table/twins.h"

#include <stdlib.h>

#include "api/plain.h"
#include "table/table.h"

static he_table *single_value(party *p) {
  he_table *table = NULL;
  require_ok(p->ev, he_table_of_values(p->ev, &table, &(const char *){"t"},
                                       &(const he_int *){party_encrypt(p, 0, "i3", -3)}, 1));
  return table;
}

twins twins_new(size_t rows, bool public_missing, bool packs_single) {
  twins t = {party_new(ON_SLICES), .rows = sample_draw(rows, true)};
  party *p = &t.p;
  he_table *(*encrypt)(party *, const he_key *, const sample *, size_t, size_t) =
      public_missing ? sample_encrypt : sample_encrypt_hiding_missing;
  require_ok(p->ev, he_evaluator_set_layout(p->ev, HE_LAYOUT_COMPACT));
  t.compact[0] = encrypt(p, p->secret, t.rows, 0, rows);
  t.compact[1] = single_value(p);
  t.packed[1] = packs_single ? NULL : single_value(p);
  require_ok(p->ev, he_evaluator_set_layout(p->ev, HE_LAYOUT_PACKED));
  t.packed[0] = encrypt(p, p->secret, t.rows, 0, rows);
  t.packed[1] = packs_single ? single_value(p) : t.packed[1];
  return t;
}

void twins_free(twins *t) {
  for (size_t i = 0; i < 2; i++) {
    he_table_free(t->packed[i]);
    he_table_free(t->compact[i]);
  }
  party_free(&t->p);
}

void twins_check(twins *t, const char *text) {
  char *expected = strdup(print_job(&t->p, text, t->compact, 2));
  const char *printed = print_job(&t->p, text, t->packed, 2);
  require(strcmp(printed, expected) == 0, "%s gives\n%.300s\nand not\n%.300s", text, printed,
          expected);
  free(expected);
}

size_t count_spare_ones(const party *p, const he_table *table) {
  enum { SLOTS = 16384 };
  he_chunk chunk = {0};
  he_buffer slots = {0};
  he_error error;
  ck_assert(he_table_read_chunk(&chunk, table, 0, &error) == HE_OK);
  require_ok(p->ev, he_plain_decrypt(p->ev, &slots, NULL, p->secret, &chunk.columns[0].bits));
  size_t ones = 0;
  for (size_t i = 0; chunk.is_packed && i < slots.size; i++)
    ones += i % SLOTS >= chunk.rows && slots.bytes[i];
  he_plain_clear(&slots);
  he_chunk_clear(&chunk);
  return ones;
}
