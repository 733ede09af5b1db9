/* Tables of results. Cells are added from left to right, and a row ends when it is full. */
#ifndef BENCH_HARNESS_TABLE_H
#define BENCH_HARNESS_TABLE_H

#include "harness/timing.h"

typedef json_t bench_table; /* the session owns it */

typedef enum {
  BENCH_PLAIN, /* a whole number in full, and any other to three figures */
  BENCH_SECONDS,
  BENCH_BYTES,
  BENCH_TIMES, /* a ratio: 2.5× */
  BENCH_SHARE  /* of 1, shown in percent */
} bench_unit;

/* `name` is that of its files. `headings` is "one|two|three". */
bench_table *bench_table_new(bench_session *bench, const char *name, const char *title,
                             const char *headings);
/* Adds a sentence below the table, unless it is there already. */
void bench_note(bench_table *table, const char *format, ...) APP_PRINTF(2);

void bench_cell_text(bench_table *table, const char *format, ...) APP_PRINTF(2);
/* NaN leaves the cell blank. */
void bench_cell_number(bench_table *table, double value, bench_unit unit);
/* The median, with the spread and the confidence interval. Blank if there are no samples. */
void bench_cell_samples(bench_table *table, const bench_samples *samples, bench_unit unit);
void bench_cell_blank(bench_table *table);
/* `remedy` becomes a note, such as "Install it with ...". */
void bench_cell_not_run(bench_table *table, const char *remedy);
/* Shows the mean and its 95% interval in place of the median and the spread. */
void bench_table_show_confidence(bench_table *table);

/* A new table of only these columns, to release; NULL if one of them is not there. */
json_t *bench_table_select(const json_t *table, const char *headings);

/* For the harness itself. The table takes the cell. */
void bench_cell_json(bench_table *table, json_t *cell);
json_t *bench_samples_json(const bench_samples *samples, bench_unit unit);

/* To three figures and down to nanoseconds, unlike the commands' estimates: "1.25 ms". */
app_text bench_label_of(double value, bench_unit unit);
const char *bench_unit_name(bench_unit unit);
bench_unit bench_unit_named(const char *name);

#endif
