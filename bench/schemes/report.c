/* The tables and plots of the comparison. */
#include "schemes/ciphers/residue.h"
#include "schemes/scheme.h"

#include <math.h>
#include <stdlib.h>

enum { BEAT_BYTES = 2, GENOME_VARIANTS = 5000000 };

static const bench_axis log_seconds = {"time", BENCH_SECONDS, true};

static void cell_published(bench_table *table, double value, bench_unit unit) {
  bench_cell_number(table, value == 0 ? NAN : unit == BENCH_SECONDS ? value / 1000 : value, unit);
}

static void cell_seconds(bench_table *table, const scheme_results *found,
                         const bench_samples *seconds) {
  if (found->remedy)
    bench_cell_not_run(table, found->remedy);
  else
    bench_cell_samples(table, seconds, BENCH_SECONDS);
}

static void cell_measured(bench_table *table, const scheme_results *found, double value,
                          bench_unit unit) {
  bench_cell_number(table, found->remedy ? NAN : value, unit);
}

static void summary_row(bench_table *table, const scheme_results *found) {
  const scheme *row = found->scheme;
  const costs *cost = scheme_computes(row) ? &found->jobs[JOB_MEAN] : &found->message;
  const size_t plain_bytes = scheme_computes(row) ? BEAT_BYTES
                             : row->cipher        ? row->cipher->carried_bytes
                                                  : MESSAGE_BYTES;
  bench_cell_text(table, "%s", row->name);
  if (found->security_bits)
    bench_cell_number(table, found->security_bits, BENCH_PLAIN);
  else
    bench_cell_text(table, row->measure == measure_libhe ? "unknown" : "insecure");
  bench_cell_text(table, "%s", row->computes);
  cell_seconds(table, found, &cost->encrypt);
  cell_seconds(table, found, &cost->decrypt);
  cell_measured(table, found, cost->bytes / (double)plain_bytes, BENCH_TIMES);
  for (job_kind job = JOB_LONG_QT; job < JOBS; job++)
    if (row->rows[job])
      cell_seconds(table, found, &found->jobs[job].compute);
    else
      bench_cell_text(table, "cannot");
  cell_published(table, row->published.encrypt, BENCH_SECONDS);
  cell_published(table, row->published.decrypt, BENCH_SECONDS);
  cell_published(table, row->published.growth, BENCH_TIMES);
  bench_cell_text(table, "%s", row->published.source ? row->published.source : "");
  if (row->note)
    bench_note(table, "%s", row->note);
}

static void report_summary(bench_session *bench, const char *name, const char *title,
                           const scheme_results *all, size_t count) {
  bench_table *table =
      bench_table_new(bench, name, title,
                      "scheme|security bits|computes|encrypt|decrypt|growth|long QT|genome|"
                      "published encrypt|published decrypt|published growth|source");
  bench_note(table,
             "A scheme that computes encrypts one 2-byte beat and decrypts one sum; the "
             "others carry 100 bytes. A job's time is the server's, per beat or per person.");
  bench_note(table, "Kocabas et al. encrypt one beat, and count growth from a 16-byte block.");
  for (size_t row = 0; row < count; row++)
    if (all[row].scheme->rows[JOB_MEAN] || !scheme_computes(all[row].scheme))
      summary_row(table, &all[row]);
}

static void report_message(bench_session *bench, const scheme_results *all, size_t count) {
  const char *title = "A message of 100 bytes";
  bench_table *table = bench_table_new(bench, "schemes-message", title,
                                       "scheme|make a key|encrypt|decrypt|size|published key");
  bench_table_show_confidence(table);
  bench_plot *plot = bench_plot_bars(bench, "schemes-message-plot", title, log_seconds);
  for (const scheme_results *found = all; found < all + count; found++) {
    const costs *cost = &found->message;
    if (!found->scheme->cipher)
      continue;
    bench_cell_text(table, "%s", found->scheme->name);
    cell_seconds(table, found, &cost->keygen);
    cell_seconds(table, found, &cost->encrypt);
    cell_seconds(table, found, &cost->decrypt);
    cell_measured(table, found, cost->bytes, BENCH_BYTES);
    cell_published(table, found->scheme->published.keygen, BENCH_SECONDS);
    bench_plot_bar(plot, "encrypt", found->scheme->name, bench_median(&cost->encrypt));
    bench_plot_bar(plot, "decrypt", found->scheme->name, bench_median(&cost->decrypt));
  }
}

static const struct {
  const char *title, *last_headings, *note;
} job_texts[JOBS] = {
    [JOB_LONG_QT] = {"Long QT, per beat", "server, a day|published, a day",
                     "A day is the time per beat multiplied by the survey's 87,896 beats. "
                     "The server starts from the bits of qt and rr, unless the owner multiplies, "
                     "as in the survey."},
    [JOB_GENOME] = {"A weighted sum of 20 variants, per person", "five million variants",
                    "Paillier and ElGamal decrypt in two shares. Published, for ElGamal P-384 "
                    "against Paillier-4096: 15 times as fast at the test, 18 at encryption, 3 at "
                    "the first share, and under a tenth of the storage."}};

static void job_row(bench_table *table, const scheme_results *found, job_kind job) {
  const costs *cost = &found->jobs[job];
  bench_cell_text(table, "%s", found->scheme->name);
  cell_measured(table, found, (double)cost->rows, BENCH_PLAIN);
  cell_seconds(table, found, &cost->keygen);
  cell_seconds(table, found, &cost->encrypt);
  cell_seconds(table, found, &cost->compute);
  cell_seconds(table, found, &cost->decrypt);
  cell_measured(table, found, cost->bytes, BENCH_BYTES);
  if (job == JOB_GENOME) {
    cell_measured(table, found, cost->bytes / VARIANTS * GENOME_VARIANTS, BENCH_BYTES);
    return;
  }
  cell_measured(table, found, bench_median(&cost->compute) * SURVEY_BEATS, BENCH_SECONDS);
  cell_published(table, found->scheme->published.compute[job] * SURVEY_BEATS, BENCH_SECONDS);
}

static void report_job(bench_session *bench, const scheme_results *all, size_t count,
                       job_kind job) {
  char *name = app_format("schemes-%s", job_name(job));
  char *plot_name = app_format("%s-plot", name);
  char *headings = app_format("scheme|rows timed|make keys|encrypt|server|decrypt all|size|%s",
                              job_texts[job].last_headings);
  bench_table *table = bench_table_new(bench, name, job_texts[job].title, headings);
  bench_note(table, "%s", job_texts[job].note);
  bench_plot *plot = bench_plot_bars(bench, plot_name, job_texts[job].title, log_seconds);
  for (const scheme_results *found = all; found < all + count; found++) {
    const costs *cost = &found->jobs[job];
    if (!found->scheme->rows[job])
      continue;
    job_row(table, found, job);
    bench_plot_bar(plot, "owner encrypts", found->scheme->name, bench_median(&cost->encrypt));
    bench_plot_bar(plot, "server computes", found->scheme->name, bench_median(&cost->compute));
  }
  free(headings);
  free(plot_name);
  free(name);
}

static void day_row(bench_table *table, bench_plot *plot, const scheme_results *found,
                    size_t beats) {
  const costs *cost = &found->jobs[JOB_MEAN];
  const bench_samples share = {1, {1 / (double)beats}};
  const bench_samples encrypt = bench_ratio(&cost->encrypt, &share),
                      compute = bench_ratio(&cost->compute, &share);
  const double estimate = cost->estimated_compute * (double)beats;
  const char *caveat = cost->rows < beats ? ", extrapolated"
                       : estimate > 0     ? ", server estimated"
                                          : "";
  bench_cell_text(table, "%s", found->scheme->name);
  if (found->remedy)
    bench_cell_blank(table);
  else
    bench_cell_text(table, "%s%s", bench_label_of((double)cost->rows, BENCH_PLAIN).text, caveat);
  cell_seconds(table, found, &encrypt);
  if (estimate > 0)
    bench_cell_number(table, estimate, BENCH_SECONDS);
  else
    cell_seconds(table, found, &compute);
  /* A short sum can be quicker to decrypt than a day's. */
  cell_seconds(table, found, *caveat ? &(bench_samples){0} : &cost->decrypt);
  cell_measured(table, found, cost->bytes * (double)beats, BENCH_BYTES);
  cell_published(table, found->scheme->published.compute[JOB_MEAN] * SURVEY_BEATS, BENCH_SECONDS);
  char *category = app_format("%s%s", found->scheme->name, *caveat ? " *" : "");
  bench_plot_bar(plot, "owner encrypts", category, bench_median(&encrypt));
  bench_plot_bar(plot, "server computes", category,
                 estimate > 0 ? estimate : bench_median(&compute));
  free(category);
}

void report_day(bench_session *bench, const scheme_results *all, size_t count,
                const job_input *day) {
  char *title = app_format("A %s day of %s beats", day->beats ? "recorded" : "generated",
                           bench_label_of((double)day->rows, BENCH_PLAIN).text);
  bench_table *table =
      bench_table_new(bench, "schemes-mean", title,
                      "scheme|rows timed|encrypt|server|decrypt|size|published, a day");
  bench_note(table,
             "%s, with the sum %s. Where encrypting or adding it would take over a minute, the "
             "figures are extrapolated from the first beats, or estimated by he_job_cost.",
             title, bench_label_of((double)job_answer(day), BENCH_PLAIN).text);
  bench_plot *plot =
      bench_plot_bars(bench, "schemes-mean-plot", title,
                      (bench_axis){"time (* extrapolated or estimated)", BENCH_SECONDS, true});
  for (size_t row = 0; row < count; row++)
    day_row(table, plot, &all[row], day->rows);
  free(title);
}

static void policy_row(bench_table *table, bench_plot *plot, const scheme_results *found,
                       size_t size) {
  const costs *cost = &found->policies[size];
  const char *name = found->scheme->name;
  bench_cell_text(table, "%s", name);
  bench_cell_number(table, policy_sizes[size], BENCH_PLAIN);
  cell_seconds(table, found, &cost->setup);
  cell_seconds(table, found, &cost->keygen);
  cell_seconds(table, found, &cost->encrypt);
  cell_seconds(table, found, &cost->decrypt);
  cell_measured(table, found, cost->bytes, BENCH_BYTES);
  char *encrypt = app_format("%s encrypt", name), *decrypt = app_format("%s decrypt", name);
  bench_plot_point(plot, encrypt, policy_sizes[size], bench_median(&cost->encrypt));
  bench_plot_point(plot, decrypt, policy_sizes[size], bench_median(&cost->decrypt));
  free(decrypt);
  free(encrypt);
}

static void report_policies(bench_session *bench, const scheme_results *all, size_t count) {
  const char *title = "Attribute-based encryption of 100 bytes";
  bench_table *table = bench_table_new(bench, "schemes-attributes", title,
                                       "scheme|attributes|set up|make a key|encrypt|decrypt|size");
  bench_note(table, "Published, on an nRF52840 microcontroller: from 1 to 30 attributes GPSW "
                    "encrypts in 4 to 8.5 s and YCT in 0.4 to 5 s; from 1 to 25, GPSW makes a key "
                    "in 0.65 to 16 s and YCT in 35 to 210 ms.");
  bench_plot *plot = bench_plot_lines(bench, "schemes-attributes-plot", title,
                                      (bench_axis){"attributes", BENCH_PLAIN, false},
                                      (bench_axis){"time", BENCH_SECONDS, false});
  for (const scheme_results *found = all; found < all + count; found++)
    for (size_t size = 0; found->scheme->measure == measure_rabe && size < POLICY_SIZES; size++)
      if (found->remedy || found->policies[size].encrypt.count > 0)
        policy_row(table, plot, found, size);
}

static void report_sidebar(bench_session *bench) {
  bench_table *table =
      bench_table_new(bench, "schemes-sidebar", "y = (x + pr) mod n, with p = 7 and n = 35",
                      "formula|exact|encrypted|decrypted|outcome");
  bench_note(table, "Insecure at any size: gcd(y - x, n) is the key.");
  residue_step steps[RESIDUE_STEPS];
  residue_example(steps);
  for (const residue_step *step = steps; step < steps + RESIDUE_STEPS; step++) {
    bench_cell_text(table, "%s", step->formula);
    bench_cell_number(table, (double)step->exact, BENCH_PLAIN);
    bench_cell_number(table, (double)step->encrypted, BENCH_PLAIN);
    bench_cell_number(table, (double)step->decrypted, BENCH_PLAIN);
    bench_cell_text(table, step->exact == step->decrypted ? "right" : "overflows p");
  }
}

void report_schemes(bench_session *bench, const scheme_results *all, size_t count) {
  report_summary(bench, "schemes-summary", "Schemes that compute nothing, on one thread", all,
                 count);
  report_message(bench, all, count);
  report_policies(bench, all, count);
  report_sidebar(bench);
}

static void set_long_qt_target(bench_session *bench, const scheme_results *all, size_t count) {
  const bench_samples *ours = NULL, *rival = NULL;
  for (const scheme_results *found = all; found < all + count; found++) {
    const bench_samples *seconds = &found->jobs[JOB_LONG_QT].compute;
    if (found->scheme->is_rival)
      rival = seconds;
    else if (found->scheme->measure == measure_libhe && found->security_bits >= 128)
      ours = seconds;
  }
  if (!ours || !rival)
    return;
  const bench_samples lead = bench_ratio(rival, ours);
  bench_target(bench, &lead, bench_at_least(2), "Speed-up over Lattigo on all of long QT");
}

void report_formulas(bench_session *bench, const scheme_results *all, size_t count) {
  report_summary(bench, "schemes-computing", "Schemes that compute, on one thread", all, count);
  for (job_kind job = JOB_LONG_QT; job < JOBS; job++)
    report_job(bench, all, count, job);
  set_long_qt_target(bench, all, count);
}
