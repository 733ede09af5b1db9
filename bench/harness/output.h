/* A report as files: see table.c and plot.c for its shape. */
#ifndef BENCH_HARNESS_OUTPUT_H
#define BENCH_HARNESS_OUTPUT_H

#include "harness/write.h"

/* Each replaces `path` whole or not at all. */
bool bench_save(bench_session *bench, const char *path, bench_writer *writer, const json_t *item);
bool bench_save_text(bench_session *bench, const char *path, const char *text);
bool bench_save_plot(bench_session *bench, const char *path, const json_t *plot);

/* Saves the report as results.json in the options' folder. */
bool bench_save_results(bench_session *bench);
/* That, each table as NAME.csv and NAME.md, and each plot as NAME.svg. */
bool bench_save_report(bench_session *bench);
bool bench_make_folder(bench_session *bench, const char *path);

#endif
