#include "prompt.h"

#include "common/progress.h"
#include "csv/lines.h"

#include <errno.h>
#include <histedit.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HISTORY_LINES = 1000 };

static const char HELP[] =
    "  13 * (16 - 4)   computes on encrypted numbers\n"
    "  x = 3 * 4       keeps x, encrypted, for later lines\n"
    "  a:i8 = 100      encrypts a value with a type, such as 0.0..9.9 or {F,M}\n"
    "  result          is the last value that had no name\n"
    "  quit            or Ctrl-D leaves; Ctrl-C cancels a line\n";

typedef struct {
  parties *both;
  program_source line;
  unsigned flags;
  assignment_list names;
  bool ended;
} session;

/* Takes the ciphertext out of *encrypted. A NULL value is NA. */
static void keep(session *s, const char *name, mpz_srcptr value, he_int **encrypted) {
  assignment *entry = assignments_entry(&s->names, name);
  he_int_free(entry->encrypted);
  entry->has_value = value != NULL;
  if (value)
    mpz_set(entry->value, value);
  entry->encrypted = *encrypted;
  *encrypted = NULL;
}

/* The language has no typed bindings, so NAME:T=VALUE is a line of its own. */
static app_status encrypt_typed_value(session *s, assignment_list *given) {
  app_context *app = s->both->owner;
  APP_TRY(assignments_parse(app, given, s->line.text, true));
  APP_TRY(parties_make_keys(s->both));
  assignment *typed = &given->items[0];
  typed->encrypted = app_need(he_int_new());
  APP_TRY(app_check(app, he_encrypt_mpz(app->ev, typed->encrypted, s->both->secret_key, typed->type,
                                        typed->value)));
  keep(s, typed->name, typed->value, &typed->encrypted);
  return APP_OK;
}

static app_status compute(session *s, calculation *work, ciphertexts *done) {
  app_context *app = s->both->owner;
  APP_TRY(calculation_parse(app, work, &s->line, s->flags));
  const size_t shown = work->output_count;
  calculation_clear(work);

  APP_TRY(calculation_parse(app, work, &s->line, s->flags | HE_OUTPUT_NAMES));
  APP_TRY(calculation_compile(app, work, &s->names, true, s->both->params));
  APP_TRY(calculation_warn_of_zero(app, work));
  APP_TRY(parties_compute(s->both, done, work, NULL));
  s->ended = parties_report(s->both, work, shown) != APP_OK;
  for (size_t i = 0; i < work->output_count; i++)
    keep(s, he_program_output_name(work->program, i), work->known_outputs[i], &done->outputs[i]);
  return s->ended ? APP_FAILED : APP_OK;
}

static bool is_word(const session *s, const char *text, const char *word) {
  return strcmp(text, word) == 0 && !assignments_find(&s->names, word);
}

static app_status obey(session *s, const char *text) {
  assignment_list given = {0};
  calculation work = {0};
  ciphertexts done = {0};
  app_status status = APP_OK;
  if (is_word(s, text, "quit") || is_word(s, text, "exit"))
    s->ended = true;
  else if (is_word(s, text, "help"))
    (void)fputs(HELP, stderr);
  else if (assignment_mark(text) == ':')
    status = encrypt_typed_value(s, &given);
  else if (*text)
    status = compute(s, &work, &done);
  ciphertexts_clear(&done);
  calculation_clear(&work);
  assignments_clear(&given);
  return status;
}

static app_status take_line(session *s, const char *line) {
  size_t bytes = 0;
  for (bool quoted = false; line[bytes] && (quoted || line[bytes] != '#'); bytes++)
    quoted ^= line[bytes] == '"';
  while (bytes > 0 && strchr(" \t\r\n", line[bytes - 1]))
    bytes--;
  char *text = app_need(strndup(line, bytes));
  s->line.text = text;
  s->line.bytes = bytes;
  const app_status status = obey(s, text + strspn(text, " \t"));
  s->line.lines_before++;
  free(text);
  return status;
}

/* Takes what has come so far, since the writer may be waiting for an answer. */
static bool read_available(void *failure, void *buffer, size_t *size, csv_report *report) {
  const ssize_t got = read(STDIN_FILENO, buffer, *size);
  *size = (size_t)got;
  if (got < 0)
    *(app_status *)failure = APP_FAILED;
  return got >= 0 || CSV_FAIL(report, 0, 0, "cannot read it: %s", strerror(errno));
}

static app_status read_stream(session *s) {
  app_status first_failure = APP_OK, read_failure = APP_MISTAKE;
  csv_report report = {.file = s->line.origin = "standard input"};
  csv_lines lines = {.read = read_available,
                     .source = &read_failure,
                     .encoding = s->line.encoding,
                     .max_line_bytes = MAX_PROGRAM_BYTES,
                     .report = &report};
  csv_status next = CSV_OK;
  while (next == CSV_OK && !s->ended && !app_interrupted() &&
         (next = csv_lines_next(&lines)) != CSV_END) {
    const app_status status = next == CSV_OK
                                  ? take_line(s, lines.line.bytes)
                                  : APP_FAIL(s->both->owner, read_failure, "%s", report.message);
    if (first_failure == APP_OK)
      first_failure = status;
  }
  csv_lines_clear(&lines);
  return app_interrupted() ? APP_INTERRUPTED : first_failure;
}

static char *prompt_text(EditLine *editor) {
  (void)editor;
  return "he> ";
}

/* NULL at the end of the input. Ctrl-C gives an empty line. */
static const char *edited_line(EditLine *editor, History *past) {
  int length = 0;
  HistEvent event;
  const char *line = el_gets(editor, &length);
  if (!line || app_interrupted()) {
    (void)fputc('\n', stderr);
    el_reset(editor);
    clearerr(stdin);
    return app_interrupted() ? "" : NULL;
  }
  if (line[strspn(line, " \t\n")])
    (void)history(past, &event, H_ENTER, line);
  return line;
}

/* The lines hold plaintext, so their history is never written to a file. */
static app_status read_terminal(session *s) {
  HistEvent event;
  History *past = app_need(history_init());
  EditLine *editor = app_need(el_init("he", stdin, stderr, stderr));
  (void)history(past, &event, H_SETSIZE, HISTORY_LINES);
  (void)el_set(editor, EL_EDITOR, "emacs");
  (void)el_set(editor, EL_PROMPT, prompt_text);
  (void)el_set(editor, EL_HIST, history, past);
  (void)el_set(editor, EL_SIGNAL, 1);
  (void)el_source(editor, NULL);
  app_survive_interrupts();
  app_note(s->both->owner, "Type an expression, help or quit.");

  app_status status = APP_OK;
  for (const char *line; !s->ended && !app_interrupted() && (line = edited_line(editor, past));) {
    status = take_line(s, line);
    app_forget_interrupt();
  }
  el_end(editor);
  history_end(past);
  if (app_interrupted())
    return APP_INTERRUPTED;
  return s->ended ? status : APP_OK;
}

app_status prompt_run(parties *both, const program_source *options, unsigned flags) {
  /* A bad --wrap is refused now, not on every line. */
  session s = {.both = both, .line = *options, .flags = flags};
  s.line.text = "0";
  s.line.bytes = 1;
  he_program *trial = NULL;
  APP_TRY(source_parse(both->owner, &trial, &s.line, flags));
  he_program_free(trial);

  const app_status status = isatty(STDIN_FILENO) ? read_terminal(&s) : read_stream(&s);
  assignments_clear(&s.names);
  return status;
}
