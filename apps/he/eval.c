#include "commands.h"
#include "common/files.h"
#include "common/progress.h"
#include "experiment.h"
#include "prompt.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  program_source source;
  parameter_options numbers;
  const char *threshold, *trace_path;
  bool public_literals, seeded, no_denoise, shows;
  uint64_t seed;
  parties both;
  assignment_list inputs;
  calculation work;
  he_cost *cost;
  ciphertexts done;
  noise_trace *trace;
} evaluation;

static app_status read_options(app_context *app, evaluation *e, int argc, char **argv) {
  const app_option options[] = {
      {"preset", "P", "the parameter set (default: " EVAL_PRESET ")", .text = &e->numbers.preset},
      NUMBER_OPTIONS(&e->numbers),
      THRESHOLD_OPTION(&e->threshold),
      {"no-denoise", NULL, "never denoise: any numbers will do, and the result may be wrong",
       .flag = &e->no_denoise},
      {"show", NULL, "write p, x0 and each bit's ciphertext to standard error", .flag = &e->shows},
      SOURCE_OPTIONS(&e->source),
      {"public-literals", NULL, "leave the program's numbers unencrypted",
       .flag = &e->public_literals},
      {"seed", "N", "make the run repeatable, and so insecure", .number = &e->seed,
       .most = UINT64_MAX, .given = &e->seeded},
      {"trace", "FILE", "write each gate's noise as CSV, or plot it in FILE.svg",
       .text = &e->trace_path},
      {0}};
  const app_command command = {
      "he eval",
      "[OPTION]... PROGRAM [NAME[:T]=VALUE]...\n[OPTION]... --circuit FILE HEX...\n[OPTION]...",
      "Makes keys, encrypts, computes with the evaluation key alone, decrypts, and checks\n"
      "the result against plain arithmetic. A type T is iN, uN, LO..HI, bool, date,\n"
      "duration or {A,B}. With no program it reads a line at a time, and keeps keys and\n"
      "names between lines.\n\n"
      "  he eval 'a*b - b' a:i8=100 b:i8=-7",
      options, true};
  return app_parse(app, &command, argc, argv);
}

static void warn_of_weakness(app_context *app, const evaluation *e) {
  if (!e->no_denoise)
    app_warn_if_insecure(app, e->both.params);
  if (e->seeded)
    app_warn(app, "--seed makes the keys predictable, so this run is insecure");
}

static unsigned parse_flags(const evaluation *e) {
  return e->public_literals ? 0 : HE_ENCRYPT_LITERALS;
}

static app_status read_inputs(app_context *app, evaluation *e) {
  for (size_t i = 0; i < app->operands.count; i++)
    if (!source_path(&e->source) && !strpbrk(app->operands.items[i], "=:"))
      return APP_FAIL(app, APP_MISTAKE,
                      "'%.80s' is not an input such as a=5 or a:i8=5; the program is the first "
                      "argument alone, here '%.80s', so put all of it in quotes",
                      app->operands.items[i], e->source.text);
  return assignments_parse_operands(app, &e->inputs);
}

/* The run checks its memory too, but only after the keys, which may take minutes. */
static app_status check_cost(app_context *app, evaluation *e) {
  app_step_begin(app, "estimating");
  const he_status status = he_program_cost(app->ev, &e->cost, e->work.program, NULL, 0);
  app_step_end(app);
  APP_TRY(source_check(app, &e->source, status));
  return source_check(app, &e->source, he_cost_check_memory(app->ev, e->cost));
}

/* Finds every mistake before any key is made. */
static app_status prepare(app_context *app, evaluation *e) {
  if (!e->source.circuit_path)
    APP_TRY(read_inputs(app, e));
  APP_TRY(calculation_parse(app, &e->work, &e->source, parse_flags(e)));
  if (e->source.circuit_path)
    APP_TRY(calculation_compile_circuit(app, &e->work, app->operands, e->both.params));
  else
    APP_TRY(calculation_compile(app, &e->work, &e->inputs, true, e->both.params));
  if (e->trace_path) {
    const char *program_file = source_path(&e->source);
    APP_TRY(app_check_apart(app, e->trace_path, &program_file, 1));
    e->trace = trace_new(e->trace_path);
    APP_TRY(trace_check_path(app, e->trace));
  }
  if (!e->no_denoise)
    APP_TRY(check_cost(app, e));
  warn_of_weakness(app, e);
  warn_of_unused_inputs(app, e->work.program, &e->inputs, (app_words){0});
  APP_TRY(calculation_warn_of_zero(app, &e->work));
  if (!e->trace && !e->no_denoise)
    app_report_estimate(app, e->cost);
  return APP_OK;
}

/* With no denoise, the usual preset only chooses the circuit. */
static app_status choose_scheme(app_context *app, evaluation *e) {
  if (e->no_denoise && e->threshold)
    return APP_FAIL(app, APP_MISTAKE, "--threshold does not go with --no-denoise");
  if (e->no_denoise)
    APP_TRY(parameters_find_numbers(app, &e->numbers, EVAL_PRESET));
  APP_TRY(parties_start(&e->both, app, e->no_denoise ? &(parameter_options){0} : &e->numbers,
                        EVAL_PRESET, e->threshold));
  e->both.shows = e->shows;
  if (e->shows && strcmp(he_params_engine(e->both.params), "integer") != 0)
    return APP_FAIL(app, APP_MISTAKE, "--show needs the integer scheme, and %s is not that",
                    he_params_name(e->both.params));
  return APP_OK;
}

static plot_levels levels_of(const evaluation *e) {
  const he_params *params = e->both.params;
  return (plot_levels){he_params_name(params),
                       e->threshold ? strtod(e->threshold, NULL)
                                    : he_params_noise_threshold(params),
                       he_params_noise_limit(params), "limit"};
}

static app_status evaluate(app_context *app, evaluation *e, int argc, char **argv) {
  APP_TRY(read_options(app, e, argc, argv));
  APP_TRY(choose_scheme(app, e));
  APP_TRY(source_load(app, &e->source));
  if (e->seeded)
    he_evaluator_seed_insecure(app->ev, e->seed);
  if (!e->source.text) {
    if (e->trace_path || e->no_denoise)
      return APP_FAIL(
          app, APP_MISTAKE,
          "--%s does not work at the prompt, and needs a program, as in he eval --%s '3 * 3'",
          e->trace_path ? "trace" : "no-denoise", e->trace_path ? "trace noise.csv" : "no-denoise");
    warn_of_weakness(app, e);
    return prompt_run(&e->both, &e->source, parse_flags(e));
  }
  APP_TRY(prepare(app, e));
  if (e->no_denoise)
    return experiment_run(app, &e->work, &e->numbers, e->trace, e->shows);
  APP_TRY(parties_compute(&e->both, &e->done, &e->work, e->trace));
  if (e->trace)
    APP_TRY(trace_save(app, e->trace, &e->source, levels_of(e)));
  return parties_report(&e->both, &e->work, e->work.output_count);
}

app_status eval_command(app_context *app, int argc, char **argv) {
  evaluation e = {.inputs.infers_types = true};
  const app_status status = evaluate(app, &e, argc, argv);
  trace_free(e.trace);
  ciphertexts_clear(&e.done);
  he_cost_free(e.cost);
  calculation_clear(&e.work);
  assignments_clear(&e.inputs);
  parties_clear(&e.both);
  return status;
}
