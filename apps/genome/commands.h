/* he-genome: a polygenic score from genotypes that the server never sees. The owner encrypts a
 * table with a column for each term of the score and a row for each sample; the server runs a
 * program of public weights over it. */
#ifndef APPS_GENOME_COMMANDS_H
#define APPS_GENOME_COMMANDS_H

#include "common/app.h"
#include "genome/read/load.h"

app_status genome_encrypt_command(app_context *app, int argc, char **argv);
app_status genome_score_command(app_context *app, int argc, char **argv);

/* ---- agreement.c: what the two sides must have in common ---- */

#define GENOME_COLUMN_NAME "g%zu" /* with the index of a term */
#define GENOME_NOTE_PREFIX "he-genome 1 score "

typedef struct {
  char text[96];
} genome_note;

/* Prints a reader's notes, and its message unless it succeeded. */
app_status genome_check_read(app_context *app, bool succeeded, csv_report *report);
/* Also gives the table's note: a digest of the variants and weights, however they were saved. */
app_status genome_load_score(app_context *app, genome_score *score, genome_note *note,
                             const char *path);

/* ---- overlap.c: for the owner's eyes only ---- */

/* Says on standard error what became of the variants, and fails if under `least_percent` of them
 * were matched. */
app_status genome_check_overlap(app_context *app, const genome_calls *calls, double least_percent);
void genome_print_overlap_json(const genome_calls *calls, const he_params *params);

#endif
