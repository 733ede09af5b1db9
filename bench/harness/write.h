/* The parts of a report, as text. */
#ifndef BENCH_HARNESS_WRITE_H
#define BENCH_HARNESS_WRITE_H

#include "harness/session.h"

typedef void bench_writer(FILE *out, const json_t *item);

/* Of a table. The last leaves out its notes. */
bench_writer bench_write_text, bench_write_csv, bench_write_markdown, bench_write_markdown_rows;
/* Of anything. */
bench_writer bench_write_json;
/* A script that draws a plot as SVG on standard output. */
void bench_write_gnuplot(FILE *out, const void *plot);

typedef void bench_text_writer(FILE *out, const char *text);
bench_text_writer bench_escape_markdown;
/* A list of the facts of each run that the report has results from. */
void bench_write_runs(FILE *out, const json_t *report, bench_text_writer *write_text);

#endif
