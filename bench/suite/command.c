#include "suite/command.h"

#include <sys/stat.h>
#include <unistd.h>

enum { MOST_ARGUMENTS = 32 };

char *suite_find_he(bench_session *bench) {
  char *he = bench_program_find(bench, "he");
  if (!he)
    bench_record_failure(bench, "he must be built beside he-bench");
  return he;
}

double suite_file_bytes(const char *path) {
  struct stat file;
  return stat(path, &file) == 0 ? (double)file.st_size : NAN;
}

char *suite_command_output(bench_session *bench, double *peak_bytes, const char *const *command,
                           const char *const *arguments, unsigned threads) {
  const char *words[MOST_ARGUMENTS] = {"time", "--append", "--output=/dev/stdout",
                                       "--format=peak %M"};
  size_t count = 4;
  while (*command)
    words[count++] = *command++;
  while (*arguments)
    words[count++] = *arguments++;
  char *option = app_format("--threads=%u", threads);
  words[count++] = option;
  words[count++] = "--quiet";
  words[count] = bench->options.portable ? "--portable" : NULL;
  char *output = bench_program_run(bench, words);
  const char *peak = output ? strstr(output, "peak ") : NULL;
  *peak_bytes = peak ? 1024 * strtod(peak + strlen("peak "), NULL) : NAN;
  free(option);
  return output;
}

bool suite_run_command(bench_session *bench, double *peak_bytes, const char *const *command,
                       const char *const *arguments, unsigned threads) {
  char *output = suite_command_output(bench, peak_bytes, command, arguments, threads);
  const bool ok = output != NULL;
  free(output);
  return ok;
}

static he_status encrypt_rows(suite_column *column, he_encoder *encoder) {
  he_evaluator *ev = column->keys->ev;
  he_status status = he_encoder_add_column(ev, encoder, "rr", "u11", NULL);
  mpz_t value;
  mpz_init(value);
  const mpz_srcptr cells[] = {value};
  for (uint64_t row = 0; status == HE_OK && row < column->rows; row++) {
    mpz_set_ui(value, 400 + suite_random() % 1200);
    column->sum += mpz_get_ui(value);
    status = he_encoder_add_row(ev, encoder, NULL, cells, 1);
  }
  mpz_clear(value);
  return status;
}

static bool write_files(suite_column *column) {
  he_evaluator *ev = column->keys->ev;
  he_encoder *encoder = NULL;
  he_table *table = NULL;
  bench_session *bench = column->bench;
  const bool ok = suite_ok(bench, ev, he_evaluator_set_threads(ev, bench->options.threads)) &&
                  suite_ok(bench, ev, he_key_save(ev, column->key_path, column->keys->eval)) &&
                  suite_ok(bench, ev, he_evaluator_set_layout(ev, HE_LAYOUT_COMPACT)) &&
                  suite_ok(bench, ev,
                           he_encoder_new(ev, &encoder, column->keys->secret, column->input_path,
                                          NULL, NULL)) &&
                  suite_ok(bench, ev, he_encoder_set_public_missing(ev, encoder, true)) &&
                  suite_ok(bench, ev, encrypt_rows(column, encoder)) &&
                  suite_ok(bench, ev, he_encoder_finish(ev, &table, encoder));
  column->input_bytes = (double)he_table_bytes(table);
  he_table_free(table);
  he_encoder_free(encoder);
  return ok && suite_ok(bench, ev, he_evaluator_set_layout(ev, HE_LAYOUT_AUTOMATIC));
}

bool suite_column_make(bench_session *bench, suite_column *out, const char *preset, uint64_t rows) {
  *out = (suite_column){.bench = bench, .keys = suite_keys_of(bench, preset), .rows = rows};
  if (!out->keys)
    return false;
  bench_progress(bench, "encrypting %s rows on %s", bench_label_of((double)rows, BENCH_PLAIN).text,
                 preset);
  char *folder = bench_temporary_folder(bench);
  if (!folder)
    return false;
  out->folder = folder;
  out->key_path = app_format("%s/eval.key", folder);
  out->input_path = app_format("%s/rr.he", folder);
  out->output_path = app_format("%s/sum.he", folder);
  return write_files(out);
}

void suite_column_release(suite_column *column) {
  char *paths[] = {column->key_path, column->input_path, column->output_path, column->folder};
  for (size_t i = 0; column->folder && i < HE_COUNT_OF(paths); i++)
    remove(paths[i]);
  for (size_t i = 0; i < HE_COUNT_OF(paths); i++)
    free(paths[i]);
  *column = (suite_column){0};
}

static bool read_sum(void *context, const char *label, const mpz_srcptr *cells, size_t count) {
  (void)label;
  if (count == 1 && cells[0])
    mpz_set(context, cells[0]);
  return true;
}

static bool check_sum(void *context) {
  const suite_column *column = ((const suite_sum *)context)->column;
  he_evaluator *ev = column->keys->ev;
  he_table *table = NULL;
  mpz_t sum;
  mpz_init(sum);
  const bool right = suite_ok(column->bench, ev, he_table_load(ev, &table, column->output_path)) &&
                     suite_ok(column->bench, ev,
                              he_table_decrypt(ev, column->keys->secret, table, read_sum, sum)) &&
                     mpz_cmp_ui(sum, column->sum) == 0;
  mpz_clear(sum);
  he_table_free(table);
  return right && unlink(column->output_path) == 0;
}

static bool run_sum(void *context) {
  suite_sum *sum = context;
  const suite_column *column = sum->column;
  const char *program = sum->by_gates ? "sum(rr + (rr >= 1792))" : "sum(rr)";
  const char *const arguments[] = {"--key", column->key_path,   "--out", column->output_path,
                                   program, column->input_path, NULL};
  double peak = 0;
  const bool ok = suite_run_command(column->bench, &peak, sum->command, arguments, sum->threads);
  bench_samples_add(&sum->peak_bytes, peak);
  return ok;
}

bench_task suite_sum_task(suite_sum *sum) {
  return (bench_task){sum->command[0], sum, NULL, run_sum, check_sum, 1};
}
