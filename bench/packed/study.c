/* he-bench packed and quartiles: whole jobs on real-sized tables, in seconds and in bootstraps. */
#include "packed/commands.h"
#include "suite/suite.h"

typedef enum {
  DAY,
  LONG_DAY, /* always generated, since a recorded day has no qt */
  TRIAL,
  TENTH,
  MILLION,
  WIDE,
  TWO_BITS,
  ONE_BIT,
  TABLES
} table_kind;

/* The jobs, in the order of their rows. */
enum {
  COUNT,
  FLAGS,
  MEAN,
  COMPACT_MEAN,
  SD,
  LONG_QT,
  TWO_THREADS, /* measured with the one before */
  BY_GROUP,
  AT_TENTH,
  AT_MILLION,
  SUM_PACKED,
  SUM_COMPACT,
  BELOW_PACKED,
  BELOW_COMPACT,
  DEEP_PACKED,
  DEEP_COMPACT,
  QUARTILES, /* as long as all the others, so it is a study by itself */
  JOBS
};

typedef struct {
  const char *name;
  table_kind table;
  bench_tier tier;
  double most_bootstraps; /* the target; 0 if it has none */
  packed_job job;
} case_spec;

#define RR "--column=rr:0..2047"
#define QT "--column=qt:0..1023"
#define COUNTING(runs) \
  { "countif(rr < 400)", beats_count_below_400, {RR}, NULL, 1, runs }
#define LONG_QT_ON(threads, runs, ...) \
  { "countif(qt*qt > 250*rr)", beats_count_long_qt, {RR, QT, __VA_ARGS__}, NULL, threads, runs }
#define IN_LAYOUT(layout, program, answer, type, runs) \
  { program, answer, {"--column=x=rr:" type, "--" layout, "--public-missing"}, NULL, 1, runs }
#define BOTH_LAYOUTS(name, table, tier, ...) \
  {name ", packed", table, tier, 0, IN_LAYOUT("packed", __VA_ARGS__)}, { \
    name ", compact", table, tier, 0, IN_LAYOUT("compact", __VA_ARGS__) \
  }

static const case_spec cases[JOBS] = {
    [COUNT] = {"countif(rr < 400)", DAY, BENCH_QUICK, 1200, COUNTING(3)},
    [FLAGS] =
        {"rr < 400", DAY, BENCH_QUICK, 0, {"rr < 400", beats_flag_below_400, {RR}, NULL, 1, 3}},
    [MEAN] = {"mean(rr)", DAY, BENCH_USUAL, 2500, {"mean(rr)", beats_mean, {RR}, NULL, 1, 3}},
    [COMPACT_MEAN] = {"mean(rr), compact",
                      DAY,
                      BENCH_USUAL,
                      2000,
                      {"mean(rr)", beats_mean, {RR, "--compact", "--public-missing"}, NULL, 1, 1}},
    [SD] = {"sd(rr)", DAY, BENCH_USUAL, 20000, {"sd(rr)", beats_sd, {RR}, NULL, 1, 1}},
    [LONG_QT] = {"long QT", LONG_DAY, BENCH_USUAL, 20000, LONG_QT_ON(2, 5, NULL)},
    [TWO_THREADS] = {.name = "long QT, two threads", .table = LONG_DAY},
    [BY_GROUP] = {"long QT by treatment", TRIAL, BENCH_USUAL, 5000,
                  LONG_QT_ON(1, 1, "--group=arm")},
    [AT_TENTH] = {"countif(rr < 400)", TENTH, BENCH_USUAL, 0, COUNTING(1)},
    [AT_MILLION] = {"countif(rr < 400)", MILLION, BENCH_USUAL, 0, COUNTING(1)},
    BOTH_LAYOUTS("sum(x) of 11 bits", WIDE, BENCH_QUICK, "sum(x)", beats_sum, "0..2047", 3),
    BOTH_LAYOUTS("countif(x < 3) of 2 bits", TWO_BITS, BENCH_USUAL, "countif(x < 3)",
                 beats_count_below_3, "0..3", 1),
    BOTH_LAYOUTS("argmax(x) of 1 bit", ONE_BIT, BENCH_USUAL, "argmax(x)", beats_argmax, "0..1", 1),
    [QUARTILES] = {"quartiles of QT",
                   TRIAL,
                   BENCH_USUAL,
                   120000,
                   {"quantile(qt, 0.25), median(qt), quantile(qt, 0.75)",
                    beats_quartiles_of_qt,
                    {RR, QT, "--group=arm"},
                    "--overall",
                    1,
                    1}}};

typedef struct {
  bench_session *bench;
  packed_workspace space;
  beat_table tables[TABLES];
  packed_outcome outcomes[JOBS]; /* with no samples if the job was not run */
} study;

static bool load_tables(study *at) {
  enum { DAY_BEATS = 80441, TRIAL_ROWS = 5232, FEW = 3000, QUICK_BEATS = 300 };
  const bench_options *options = &at->bench->options;
  beat_table *tables = at->tables;
  beats_generate(&tables[LONG_DAY], DAY_BEATS, 600, 1100);
  beats_generate(&tables[TENTH], 100000, 350, 1500);
  beats_generate(&tables[MILLION], 1000000, 350, 1500);
  beats_generate(&tables[WIDE], FEW, 0, 2047);
  beats_generate(&tables[TWO_BITS], FEW, 0, 3);
  /* Each of its rows costs denoises in either layout, so it has half as many. A lone 1 makes the
   * answer a late row. */
  beats_generate(&tables[ONE_BIT], FEW / 2, 0, 0);
  tables[ONE_BIT].rows[FEW / 3].rr = 1;
  if (!options->day)
    beats_generate(&tables[DAY], options->quick ? QUICK_BEATS : DAY_BEATS, 350, 1500);
  if (!options->trial)
    beats_generate_trial(&tables[TRIAL], TRIAL_ROWS);
  return (!options->day || beats_read_day(at->bench, &tables[DAY], options->day)) &&
         (!options->trial || beats_read_trial(at->bench, &tables[TRIAL], options->trial));
}

static bench_samples in_bootstraps(const packed_outcome *outcome) {
  const bench_samples bootstrap = suite_once(outcome->bootstrap_seconds);
  return bench_ratio(&outcome->seconds, &bootstrap);
}

static void add_row(const study *at, bench_table *table, size_t job) {
  const packed_outcome *found = &at->outcomes[job];
  const bench_samples bootstraps = in_bootstraps(found);
  const bool ran = found->seconds.count > 0;
  bench_cell_text(table, "%s", cases[job].name);
  bench_cell_number(table, (double)at->tables[cases[job].table].count, BENCH_PLAIN);
  if (ran)
    bench_cell_samples(table, &found->seconds, BENCH_SECONDS);
  else
    bench_cell_not_run(table, "--quick runs few jobs.");
  const struct {
    double value;
    bench_unit unit;
  } figures[] = {{round(bench_median(&bootstraps)), BENCH_PLAIN},
                 {found->bootstrap_seconds, BENCH_SECONDS},
                 {bench_median(&found->peak_bytes), BENCH_BYTES},
                 {found->products, BENCH_PLAIN},
                 {found->hand_overs, BENCH_PLAIN},
                 {found->denoises, BENCH_PLAIN},
                 {found->input_bytes, BENCH_BYTES},
                 {found->output_bytes, BENCH_BYTES}};
  for (size_t i = 0; i < HE_COUNT_OF(figures); i++)
    bench_cell_number(table, ran ? figures[i].value : NAN, figures[i].unit);
  bench_cell_text(table, "%s", ran ? found->answer : "");
}

static bench_table *tabulate(const study *at, const char *name, const char *title, size_t first,
                             size_t last) {
  bench_table *table = bench_table_new(
      at->bench, name, title,
      "job|rows|time|in B|B|memory|products|hand-overs|denoises|input|output|answer");
  for (size_t job = first; job <= last; job++)
    add_row(at, table, job);
  return table;
}

static void tabulate_packed(const study *at) {
  const bench_options *options = &at->bench->options;
  bench_table *jobs = tabulate(at, "packed", "All of he run on secure-128", COUNT, BY_GROUP);
  bench_note(jobs, "B is one bootstrap in a batch, timed before and after each job.");
  bench_note(jobs, "The day is %s, and the trial %s. Long QT's own day is generated.",
             options->day ? "recorded" : "generated", options->trial ? "recorded" : "generated");
  tabulate(at, "packed-memory", "Memory against rows", AT_TENTH, AT_MILLION);
  bench_note(tabulate(at, "packed-layouts", "Packed against compact", SUM_PACKED, DEEP_COMPACT),
             "Both have --public-missing. argmax is too deep for the packed engine.");
}

static void bound_figure(const study *at, double value, double most, bench_unit unit,
                         const char *name) {
  const bench_samples measured = suite_once(value);
  bench_target(at->bench, &measured, (bench_bound){BENCH_AT_MOST, most, unit}, "%s", name);
}

static void compare_times(const study *at, size_t job, size_t other, bench_bound bound,
                          const char *name) {
  const bench_samples ratio = bench_ratio(&at->outcomes[job].seconds, &at->outcomes[other].seconds);
  bench_target(at->bench, &ratio, bound, "%s", name);
}

static void bound_bootstraps(const study *at, size_t job) {
  const bench_samples bootstraps = in_bootstraps(&at->outcomes[job]);
  const bench_bound bound = {BENCH_AT_MOST, cases[job].most_bootstraps, BENCH_PLAIN};
  if (bound.limit > 0)
    bench_target(at->bench, &bootstraps, bound, "%s, in B", cases[job].name);
}

static void set_targets(const study *at) {
  const packed_outcome *found = at->outcomes;
  double peak = 0;
  for (size_t job = 0; job < QUARTILES; job++) {
    bound_bootstraps(at, job);
    peak = fmax(peak, bench_summarise(&found[job].peak_bytes).most);
  }
  compare_times(at, LONG_QT, TWO_THREADS, bench_at_least(1.7),
                "Speed-up of long QT on two threads");
  compare_times(at, SUM_PACKED, SUM_COMPACT, bench_at_most(2.2), "Packed against compact: a sum");
  compare_times(at, BELOW_PACKED, BELOW_COMPACT, bench_at_most(1.3),
                "Packed against compact: a comparison");
  compare_times(at, DEEP_PACKED, DEEP_COMPACT, bench_at_most(1.3),
                "Packed against compact: argmax");
  const bench_samples growth =
      bench_ratio(&found[AT_MILLION].peak_bytes, &found[AT_TENTH].peak_bytes);
  bench_target(at->bench, &growth, bench_at_most(1.2), "Memory at a million rows against 100,000");
  bound_figure(at, peak, 1e9, BENCH_BYTES, "The most memory of any job");
  bound_figure(at, found[COUNT].input_bytes, 60e6, BENCH_BYTES, "The day's file");
  bound_figure(at, found[FLAGS].output_bytes, 5e6, BENCH_BYTES, "The day's flags");
  bound_figure(at, at->space.eval_key_bytes, 25e6, BENCH_BYTES, "eval.key");
  bound_figure(at, at->space.keygen_seconds, 2, BENCH_SECONDS, "All of he keygen");
}

static void report_packed(const study *at) {
  tabulate_packed(at);
  if (!at->bench->options.quick)
    set_targets(at);
}

static void report_quartiles(const study *at) {
  tabulate(at, "quartiles", "All of he run, for three quartiles", QUARTILES, QUARTILES);
  if (!at->bench->options.quick)
    bound_bootstraps(at, QUARTILES);
}

static bool run_jobs(bench_session *bench, size_t first, size_t end,
                     void (*report)(const study *)) {
  study at = {.bench = bench};
  bool ok = load_tables(&at) && packed_workspace_open(bench, &at.space);
  for (size_t job = first; ok && job < end; job += cases[job].job.most_threads)
    if (bench_reaches(&bench->options, cases[job].tier))
      ok = packed_measure(&at.space, &at.outcomes[job], &cases[job].job,
                          &at.tables[cases[job].table]);
  if (ok)
    report(&at);
  for (size_t job = 0; job < JOBS; job++)
    free(at.outcomes[job].answer);
  for (table_kind table = 0; table < TABLES; table++)
    free(at.tables[table].rows);
  packed_workspace_close(&at.space);
  return ok;
}

bool study_packed(bench_session *bench) {
  return run_jobs(bench, 0, QUARTILES, report_packed);
}

bool study_quartiles(bench_session *bench) {
  return run_jobs(bench, QUARTILES, JOBS, report_quartiles);
}
