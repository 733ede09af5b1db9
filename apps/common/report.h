/* What every command tells its user in the same words: security, counts, times and sizes. */
#ifndef APPS_COMMON_REPORT_H
#define APPS_COMMON_REPORT_H

#include "common/app.h"

#include <jansson.h>

typedef struct {
  char text[40];
} app_text;

app_text app_duration(double seconds); /* "12 ms", "3.4 s", "2 h 5 min" */
app_text app_size(double bytes);       /* "512 B", "1.2 MB" */
const char *app_plural(double count);  /* "" or "s" */

enum { APP_SECURE_BITS = 128 };

bool app_is_secure(const he_params *params);
/* One line on standard error, unless the parameters protect real data. */
void app_warn_if_insecure(app_context *app, const he_params *params);

typedef struct {
  double denoises, full_adders, and_gates, xor_gates, eval_seconds, denoise_seconds;
  double products, hand_overs;
} app_counts;

void app_counts_add(app_counts *sum, app_counts more);
app_counts app_counts_spent(const he_evaluator *ev);
app_counts app_counts_of_cost(const he_cost *cost, size_t part);
/* Whether any of it is work on packed ciphertexts. */
bool app_counts_are_packed(app_counts counts);
/* One line on standard error. */
void app_report_counts(app_context *app, app_counts counts);
/* One line on standard error, if the cost is that of a long job. */
void app_report_estimate(app_context *app, const he_cost *cost);
/* The same for the share of it that is left, split among `workers`. */
void app_report_share_of_estimate(app_context *app, const he_cost *cost, double share,
                                  unsigned workers);
/* One line on standard error: what is in the file that was just written. */
void app_report_written(app_context *app, const char *path, const he_table *table);

/* A string whatever the bytes: those that are not UTF-8 become U+FFFD. NULL gives null. */
json_t *app_json_text(const char *text);
/* An integer if the number is one. */
json_t *app_json_number(double number);
/* These take over `value`. */
void app_json_set(json_t *object, const char *key, json_t *value);
void app_json_append(json_t *list, json_t *value);
void app_json_merge(json_t *object, json_t *value);
/* A new object with `preset` and `security_bits`. */
json_t *app_json_preset(const he_params *params);
/* A new object with those and `out`, `bytes`, `rows` and `names`. */
json_t *app_json_written(const char *path, const he_table *table);
/* The names of the columns, as a new list. */
json_t *app_json_names(const he_table *table);
/* The same for the headings of the labels. */
json_t *app_json_groups(const he_table *table);
/* Adds the counts and the two times. */
void app_json_counts(json_t *object, app_counts counts);
/* To standard output, on one line. It takes over `value`. */
void app_json_print(json_t *value);

#endif
