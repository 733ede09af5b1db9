/* secure-128 against TFHE-rs. The peer checks its own results, and prints "version X.Y.Z" and then
 * a line "OPERATION BITS SECONDS" for each run. */
#include "suite/gates.h"
#include "suite/program.h"

/* The short operations come first. */
enum { OPERATIONS = 5, SHORT_OPERATIONS = 3, GATE_ROUNDS = 5, INTEGER_ROUNDS = 3 };

static const char preset[] = "secure-128";
static const char remedy[] = "scripts/bench --full builds TFHE-rs with cargo, and runs it.";

static const struct {
  const char *peer_name;
  suite_formula formula;
} operations[OPERATIONS] = {{"add", {"add", "a+b"}},
                            {"lt", {"less", "a<b"}},
                            {"eq", {"equal", "a==b"}},
                            {"mul", {"multiply", "a*b"}},
                            {"div", {"divide", "a/b"}}};

typedef struct {
  bench_session *bench;
  const char *peer; /* NULL if it does not run */
  bench_table *table;
  bench_plot *plot;
  bench_samples gains; /* a median for each operation at each width */
} comparison;

static char *ask_peer(const comparison *at, const char *const *command) {
  char *output = bench_program_run(at->bench, command), version[32];
  if (output && sscanf(output, "version %31s", version) == 1)
    bench_describe(at->bench, "TFHE-rs", "%s", version);
  return output;
}

static bool read_times(bench_session *bench, bench_samples *out, const char *output,
                       const char *name) {
  char *start = app_format("\n%s ", name);
  *out = (bench_samples){0};
  for (const char *line = output; (line = strstr(line, start)) != NULL; line++) {
    const char *seconds = strchr(line + strlen(start), ' ');
    if (seconds && strtod(seconds, NULL) > 0)
      bench_samples_add(out, strtod(seconds, NULL));
  }
  free(start);
  return out->count > 0 || BENCH_FAIL(bench, "the peer gave no time for %s", name);
}

static void add_peer_cell(const comparison *at, bench_table *table, const bench_samples *seconds) {
  if (at->peer)
    bench_cell_samples(table, seconds, BENCH_SECONDS);
  else
    bench_cell_not_run(table, remedy);
}

/* Adds a median to each: our bootstrap alone and in a batch, and the peer's gate. */
static bool time_gate_round(const comparison *at, bench_samples out[3], const bench_task ours[2]) {
  bench_samples round[3] = {{0}};
  if (!bench_measure(at->bench, round, ours, 2, 9))
    return false;
  if (at->peer) {
    char *output = ask_peer(at, (const char *[]){at->peer, "gate", "25", NULL});
    const bool ok = output && read_times(at->bench, &round[2], output, "gate");
    free(output);
    if (!ok)
      return false;
  }
  for (size_t i = 0; i < 3; i++)
    if (round[i].count > 0)
      bench_samples_add(&out[i], bench_median(&round[i]));
  return true;
}

static void tabulate_gates(const comparison *at, const bench_samples seconds[3]) {
  static const char *const names[] = {"alone", "in a batch"};
  static const double most[] = {0.5, 0.35};
  bench_table *table = bench_table_new(at->bench, "peer-gate", "One bootstrap on one thread",
                                       "bootstrap|libhe|TFHE-rs Boolean AND|ratio");
  for (size_t i = 0; i < 2; i++) {
    const bench_samples ratio = bench_ratio(&seconds[i], &seconds[2]);
    bench_cell_text(table, "%s", names[i]);
    bench_cell_samples(table, &seconds[i], BENCH_SECONDS);
    add_peer_cell(at, table, &seconds[2]);
    bench_cell_samples(table, &ratio, BENCH_TIMES);
    bench_target(at->bench, &ratio, bench_at_most(most[i]), "Bootstrap %s against TFHE-rs's AND",
                 names[i]);
  }
}

static bool compare_gates(const comparison *at) {
  const suite_keys *keys = suite_keys_of(at->bench, preset);
  if (!keys)
    return false;
  bench_progress(at->bench, "one bootstrap");
  const bench_task ours[] = {suite_gate_task(at->bench, keys, SUITE_DENOISE),
                             suite_gate_task(at->bench, keys, SUITE_BATCH)};
  bench_samples seconds[3] = {{0}};
  bool ok = true;
  for (int round = 0; ok && round < (at->bench->options.quick ? 1 : GATE_ROUNDS); round++)
    ok = time_gate_round(at, seconds, ours);
  suite_gate_release(&ours[0]);
  suite_gate_release(&ours[1]);
  if (ok)
    tabulate_gates(at, seconds);
  return ok;
}

/* One operation at one width. */
typedef struct {
  bench_samples ours, theirs;
  double denoises;
} rounds;

/* A round counts as its median; the one round of --repeats, as all its runs. */
static void add_round(const comparison *at, bench_samples *out, const bench_samples *runs) {
  if (at->bench->options.repeats)
    *out = *runs;
  else if (runs->count > 0)
    bench_samples_add(out, bench_median(runs));
}

static void add_row(comparison *at, const char *name, unsigned bits, const rounds *row) {
  const bench_samples gains = bench_ratio(&row->theirs, &row->ours);
  bench_cell_text(at->table, "%s", name);
  bench_cell_number(at->table, bits, BENCH_PLAIN);
  bench_cell_number(at->table, row->denoises, BENCH_PLAIN);
  bench_cell_samples(at->table, &row->ours, BENCH_SECONDS);
  add_peer_cell(at, at->table, &row->theirs);
  bench_cell_samples(at->table, &gains, BENCH_TIMES);
  if (!at->peer)
    return;
  const double gain = bench_median(&gains);
  bench_samples_add(&at->gains, gain);
  bench_plot_point(at->plot, name, bits, gain);
  if (gain < 1)
    bench_loss(at->bench, "TFHE-rs is %s as fast at %s on %u bits.",
               bench_label_of(1 / gain, BENCH_TIMES).text, name, bits);
}

/* Operations [begin, end), by the peer and then by us. */
static bool time_round(const comparison *at, rounds *rows, unsigned bits, size_t begin, size_t end,
                       unsigned repeats) {
  const unsigned threads = at->bench->options.threads;
  repeats = at->bench->options.repeats ? at->bench->options.repeats : repeats;
  char numbers[3][16];
  snprintf(numbers[0], sizeof numbers[0], "%u", threads);
  snprintf(numbers[1], sizeof numbers[1], "%u", repeats);
  snprintf(numbers[2], sizeof numbers[2], "%u", bits);
  const char *command[5 + OPERATIONS + 1] = {at->peer, "integers", numbers[0], numbers[1],
                                             numbers[2]};
  for (size_t i = begin; i < end; i++)
    command[5 + i - begin] = operations[i].peer_name;
  if (at->peer)
    bench_progress(at->bench, "TFHE-rs on %u bits", bits);
  char *output = at->peer ? ask_peer(at, command) : NULL;

  bool ok = output || !at->peer;
  for (size_t i = begin; ok && i < end; i++) {
    const suite_program program = {preset, operations[i].formula, bits, true, .threads = threads};
    suite_outcome ours;
    bench_samples theirs = {0};
    ok = suite_time_programs(at->bench, &ours, &program, 1, repeats) &&
         (!output || read_times(at->bench, &theirs, output, operations[i].peer_name));
    if (!ok)
      break;
    rows[i].denoises = ours.denoises;
    add_round(at, &rows[i].ours, &ours.seconds);
    add_round(at, &rows[i].theirs, &theirs);
  }
  free(output);
  return ok;
}

/* Past 16 bits the peer's product and quotient take from many seconds to minutes, so they have one
 * round. With --repeats there is one round of all, of that many runs. */
static bool compare_width(comparison *at, unsigned bits) {
  const bench_options *options = &at->bench->options;
  const unsigned count = options->repeats || options->quick ? 1 : INTEGER_ROUNDS;
  rounds rows[OPERATIONS] = {0};
  bool ok = true;
  for (unsigned round = 0; ok && round < count; round++) {
    ok = time_round(at, rows, bits, 0, SHORT_OPERATIONS, options->quick ? 1 : 3);
    if (ok && (round == 0 || bits <= 16))
      ok = time_round(at, rows, bits, SHORT_OPERATIONS, OPERATIONS, 1);
  }
  for (size_t i = 0; ok && i < OPERATIONS; i++)
    add_row(at, operations[i].formula.name, bits, &rows[i]);
  return ok;
}

static void record_targets(const comparison *at, unsigned widest) {
  bench_samples least = {0}, mean = {0};
  if (at->gains.count > 0) {
    double logarithms = 0;
    for (size_t i = 0; i < at->gains.count; i++)
      logarithms += log(at->gains.values[i]);
    least = suite_once(bench_summarise(&at->gains).least);
    mean = suite_once(exp(logarithms / (double)at->gains.count));
  }
  bench_target(at->bench, &least, bench_at_least(1.5), "Speed-up over TFHE-rs to %u bits, least",
               widest);
  bench_target(at->bench, &mean, bench_at_least(2),
               "Speed-up over TFHE-rs to %u bits, geometric mean", widest);
}

static bool compare_integers(comparison *at) {
  const bench_options *options = &at->bench->options;
  at->table = bench_table_new(at->bench, "peer", "secure-128 against TFHE-rs's integers",
                              "operation|bits|denoises|libhe|TFHE-rs|speed-up");
  bench_note(at->table, "Unsigned and wrapping, with %s for each.",
             suite_threads_label(options->threads).text);
  if (at->peer)
    at->plot =
        bench_plot_lines(at->bench, "peer", "The speed of secure-128 against TFHE-rs",
                         (bench_axis){"operand bits", BENCH_PLAIN, true},
                         (bench_axis){"speed-up (above 1, libhe is faster)", BENCH_TIMES, false});
  const unsigned widest = options->full ? 64 : options->quick ? 8 : 32;
  for (unsigned bits = 8; bits <= widest; bits *= 2)
    if (!compare_width(at, bits))
      return false;
  record_targets(at, widest);
  return true;
}

/* The peer takes minutes, so it runs with --full or when this study is named. */
bool study_peer(bench_session *bench) {
  const bool named = bench_is_chosen(&bench->options.studies, bench->study);
  if (!suite_wants(bench, preset, named ? BENCH_QUICK : BENCH_USUAL))
    return true;
  char *peer = named || bench->options.full ? bench_program_find(bench, "tfhe-peer") : NULL;
  comparison at = {.bench = bench, .peer = peer};
  const bool ok = compare_gates(&at) && compare_integers(&at);
  free(peer);
  return ok;
}
