#include "explanation.h"

#include "common/report.h"
#include "excerpt.h"
#include "grid.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_ROWS = 30 };

typedef struct {
  size_t part;
  app_counts counts;
} ranked_part;

static int slowest_first(const void *left, const void *right) {
  const ranked_part *a = left, *b = right;
  if (a->counts.eval_seconds != b->counts.eval_seconds)
    return a->counts.eval_seconds > b->counts.eval_seconds ? -1 : 1;
  return a->part < b->part ? -1 : 1;
}

static json_t *operator_object(const explanation *e, size_t part) {
  size_t begin = 0, end = 0;
  json_t *object = json_object();
  app_json_set(object, "operator", app_json_text(he_cost_operator(e->cost, part, &begin, &end)));
  char *expression = excerpt_brief(e->source->text, begin, end);
  app_json_set(object, "expression", app_json_text(expression));
  free(expression);
  app_json_set(object, "begin", json_integer((json_int_t)begin));
  app_json_set(object, "end", json_integer((json_int_t)end));
  app_json_set(object, "bits", app_json_number(he_cost_figure(e->cost, part, HE_BITS)));
  app_json_counts(object, app_counts_of_cost(e->cost, part));
  return object;
}

static double key_bytes(const explanation *e, he_kind kind) {
  return (double)he_params_key_bytes(e->params, kind);
}

static void print_json(const explanation *e) {
  json_t *object = app_json_preset(e->params), *operators = json_array();
  app_json_set(object, "bits", app_json_number(he_cost_figure(e->cost, 0, HE_BITS)));
  app_json_counts(object, app_counts_of_cost(e->cost, 0));
  app_json_set(object, "depth", app_json_number(he_cost_figure(e->cost, 0, HE_DEPTH)));
  app_json_set(object, "memory_bytes",
               app_json_number(he_cost_figure(e->cost, 0, HE_MEMORY_BYTES)));
  app_json_set(object, "input_bytes", app_json_number((double)e->input_bytes));
  app_json_set(object, "output_bytes",
               app_json_number(he_cost_figure(e->cost, 0, HE_OUTPUT_BYTES)));
  app_json_set(object, "secret_key_bytes", app_json_number(key_bytes(e, HE_SECRET_KEY)));
  app_json_set(object, "public_key_bytes", app_json_number(key_bytes(e, HE_PUBLIC_KEY)));
  app_json_set(object, "eval_key_bytes", app_json_number(key_bytes(e, HE_EVAL_KEY)));
  for (size_t part = 1; part < he_cost_parts(e->cost); part++)
    app_json_append(operators, operator_object(e, part));
  app_json_set(object, "operators", operators);
  app_json_print(object);
}

static bool has_packed_work(const explanation *e) {
  return app_counts_are_packed(app_counts_of_cost(e->cost, 0));
}

/* `bits` is 0 for a row that has no one width. */
static void add_row(text_grid *grid, const explanation *e, const char *name, double bits,
                    app_counts counts, const char *expression) {
  char packed[80] = "";
  if (has_packed_work(e))
    (void)snprintf(packed, sizeof packed, "%.0f\t%.0f\t", counts.products, counts.hand_overs);
  grid_add(grid, "%s\t%.0u\t%s%.0f\t%.0f\t%.0f\t%.0f\t%s\t%s", name, (unsigned)bits, packed,
           counts.denoises, counts.full_adders, counts.and_gates, counts.xor_gates,
           app_duration(counts.eval_seconds).text, expression);
}

static void add_operators(text_grid *grid, const explanation *e) {
  const size_t count = he_cost_parts(e->cost) - 1;
  ranked_part *ranked = app_zeroed(count, sizeof *ranked);
  for (size_t i = 0; i < count; i++)
    ranked[i] = (ranked_part){i + 1, app_counts_of_cost(e->cost, i + 1)};
  qsort(ranked, count, sizeof *ranked, slowest_first);

  app_counts rest = {0};
  for (size_t i = 0; i < count; i++) {
    if (i >= MAX_ROWS) {
      app_counts_add(&rest, ranked[i].counts);
      continue;
    }
    size_t begin = 0, end = 0;
    const char *name = he_cost_operator(e->cost, ranked[i].part, &begin, &end);
    char *expression = excerpt_brief(e->source->text, begin, end);
    add_row(grid, e, name, he_cost_figure(e->cost, ranked[i].part, HE_BITS), ranked[i].counts,
            expression);
    free(expression);
  }
  if (count > MAX_ROWS)
    add_row(grid, e, "others", 0, rest, "(--json lists them all)");
  free(ranked);
}

static void print_text(const explanation *e, unsigned threads) {
  text_grid grid = {.alignment = has_packed_work(e) ? "lrrrrrrrrl" : "lrrrrrrl"};
  grid_add(&grid, "operator\tbits\t%sdenoises\tadders\tAND\tXOR\ttime\texpression",
           has_packed_work(e) ? "products\thand-overs\t" : "");
  add_operators(&grid, e);
  add_row(&grid, e, "total", he_cost_figure(e->cost, 0, HE_BITS), app_counts_of_cost(e->cost, 0),
          "");
  grid_print(&grid);

  putchar('\n');
  grid.alignment = "ll";
  grid_add(&grid, "preset\t%s, on %u thread%s", he_params_name(e->params), threads,
           app_plural(threads));
  grid_add(&grid, "memory\t%s", app_size(he_cost_figure(e->cost, 0, HE_MEMORY_BYTES)).text);
  if (e->input_bytes)
    grid_add(&grid, "inputs\t%s", app_size((double)e->input_bytes).text);
  grid_add(&grid, "results\t%s", app_size(he_cost_figure(e->cost, 0, HE_OUTPUT_BYTES)).text);
  grid_add(&grid, "keys\tsecret %s, public %s, evaluation %s",
           app_size(key_bytes(e, HE_SECRET_KEY)).text, app_size(key_bytes(e, HE_PUBLIC_KEY)).text,
           app_size(key_bytes(e, HE_EVAL_KEY)).text);
  grid_print(&grid);
}

void explanation_print(app_context *app, const explanation *e) {
  if (app->json)
    print_json(e);
  else
    print_text(e, he_evaluator_threads(app->ev));
}
