#include <inttypes.h>
#include <openssl/sha.h>
#include <stdio.h>
#include <stdlib.h>

#include "genome/commands.h"

app_status genome_check_read(app_context *app, bool succeeded, csv_report *report) {
  for (size_t i = 0; i < report->note_count; i++)
    app_warn(app, "%s", report->notes[i]);
  report->note_count = 0;
  return succeeded ? APP_OK : APP_FAIL(app, APP_FAILED, "%s", report->message);
}

/* Stored tables hold the digest of this text, so its form must never change. */
static void write_terms(FILE *file, const genome_score *score) {
  for (size_t i = 0; i < score->term_count; i++) {
    const genome_term *term = &score->terms[i];
    const genome_variant *variant = &score->variants[term->variant];
    fprintf(file, "%u %" PRIu32 " %" PRIu64 " %" PRIu64 " %s %s %d ", variant->place.chromosome,
            variant->place.position, variant->rsids[0], variant->rsids[1], variant->effect,
            variant->others, (int)term->model);
    gmp_fprintf(file, "%Zde%ld\n", term->weight.digits, term->weight.exponent);
  }
}

app_status genome_load_score(app_context *app, genome_score *score, genome_note *note,
                             const char *path) {
  csv_report report = {0};
  APP_TRY(app_check_encoding(app, score->encoding));
  APP_TRY(genome_check_read(app, genome_score_load(score, path, &report), &report));
  char *text = NULL;
  size_t size = 0;
  FILE *file = app_need(open_memstream(&text, &size));
  write_terms(file, score);
  unsigned char digest[SHA256_DIGEST_LENGTH];
  bool hashed = fclose(file) == 0 && SHA256((unsigned char *)text, size, digest);
  free(text);
  if (!hashed)
    return APP_FAIL(app, APP_FAILED, "cannot take the digest of %s", path);
  char *end = note->text + sprintf(note->text, GENOME_NOTE_PREFIX);
  for (size_t i = 0; i < sizeof digest; i++)
    end += sprintf(end, "%02x", digest[i]);
  return APP_OK;
}
