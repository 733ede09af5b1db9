#include "commands.h"
#include "grid.h"
#include "parameters.h"

#include <math.h>
#include <stdio.h>

enum { MAX_ATTACKS = 32 };

typedef struct {
  const char *name;
  unsigned bits;
  bool is_preset;
  he_attack attacks[MAX_ATTACKS]; /* cheapest first */
  size_t count;
} estimate;

typedef struct {
  const char *preset;
  uint64_t slots, rho, eta, gamma, hints; /* 0 until they are given */
} request;

static app_status estimate_preset(app_context *app, estimate *out, const char *name,
                                  uint64_t slots) {
  he_params *params = NULL;
  APP_TRY(app_check(app, he_params_preset(app->ev, &params, name, slots ? (unsigned)slots : 1)));
  out->name = name;
  out->is_preset = true;
  out->bits = he_params_security_bits(params);
  out->count = he_params_attacks(params, out->attacks, MAX_ATTACKS);
  he_params_free(params);
  return APP_OK;
}

static app_status estimate_numbers(app_context *app, estimate *out, const request *r) {
  if (r->preset || r->slots)
    return APP_FAIL(app, APP_MISTAKE, "--%s does not go with --rho, --eta, --gamma and --hints",
                    r->preset ? "preset" : "slots");
  if (!r->rho || !r->eta || !r->gamma || !r->hints)
    return APP_FAIL(app, APP_MISTAKE, "--rho, --eta, --gamma and --hints are needed together");
  APP_TRY(app_check(app, he_integer_attacks(app->ev, &out->count, out->attacks, MAX_ATTACKS, r->rho,
                                            r->eta, r->gamma, r->hints)));
  out->name = "custom";
  out->is_preset = false;
  out->bits = (unsigned)fmin(fmax(out->attacks[0].bits, 0), UINT32_MAX);
  return APP_OK;
}

/* Printing must not round a cost up. */
static double tenths_below(double bits) {
  return floor(bits * 10) / 10;
}

static json_t *estimate_object(const estimate *e) {
  json_t *object = json_object(), *attacks = json_array();
  for (size_t i = 0; i < e->count && i < MAX_ATTACKS; i++) {
    json_t *attack = json_object();
    app_json_set(attack, "name", app_json_text(e->attacks[i].name));
    app_json_set(attack, "bits", app_json_number(tenths_below(e->attacks[i].bits)));
    app_json_set(attack, "basis", app_json_text(e->attacks[i].basis));
    app_json_append(attacks, attack);
  }
  app_json_set(object, "preset", app_json_text(e->name));
  app_json_set(object, "security_bits", json_integer(e->bits));
  app_json_set(object, "cheapest_attack", app_json_text(e->attacks[0].name));
  app_json_set(object, "attacks", attacks);
  return object;
}

static void print_estimate(const estimate *e) {
  if (e->bits < APP_SECURE_BITS || e->is_preset)
    printf("%s: %u bits of security, %s\n", e->name, e->bits,
           e->bits < APP_SECURE_BITS ? "insecure" : "secure as far as is known");
  else
    printf("%s: %u bits against these attacks, which is no evidence that it is safe\n", e->name,
           e->bits);
  printf("cheapest attack: %s\n\n", e->attacks[0].name);
  text_grid grid = {.alignment = "lrl"};
  grid_add(&grid, "attack\tbits\tbasis");
  for (size_t i = 0; i < e->count && i < MAX_ATTACKS; i++)
    grid_add(&grid, "%s\t%.1f\t%s", e->attacks[i].name, tenths_below(e->attacks[i].bits),
             e->attacks[i].basis);
  grid_print(&grid);
}

static app_status report_every_preset(app_context *app) {
  text_grid grid = {.alignment = "lrl"};
  json_t *list = json_array();
  app_status status = APP_OK;
  if (!app->json)
    grid_add(&grid, "preset\tbits\tcheapest attack");
  for (size_t i = 0; he_preset_name(i) && status == APP_OK; i++) {
    estimate e;
    status = estimate_preset(app, &e, he_preset_name(i), 1);
    if (status == APP_OK && app->json)
      app_json_append(list, estimate_object(&e));
    else if (status == APP_OK)
      grid_add(&grid, "%s\t%u\t%s", e.name, e.bits, e.attacks[0].name);
  }
  if (status == APP_OK && app->json)
    app_json_print(json_incref(list));
  json_decref(list);
  grid_print(&grid);
  return status;
}

app_status security_command(app_context *app, int argc, char **argv) {
  request r = {0};
  const app_option options[] = {
      {"preset", "P", "the parameter set", .text = &r.preset},
      {"slots", "N", "with N slots", .number = &r.slots, .least = 1, .most = MAX_SLOTS},
      NUMBER_OPTIONS(&r),
      {0}};
  const app_command command = {
      "he security", "[--preset P | --rho R --eta E --gamma G --hints H]",
      "Estimates the cost of each known attack, as log2 of the processor cycles or, on\n"
      "secure-128, of the operations. With no parameters it names the cheapest attack on\n"
      "every preset.",
      options, false};
  APP_TRY(app_parse(app, &command, argc, argv));
  APP_TRY(app_expect_operands(app, &command, 0));

  estimate e;
  if (r.rho || r.eta || r.gamma || r.hints)
    APP_TRY(estimate_numbers(app, &e, &r));
  else if (r.preset)
    APP_TRY(estimate_preset(app, &e, r.preset, r.slots));
  else if (r.slots)
    return APP_FAIL(app, APP_MISTAKE, "--slots needs --preset");
  else
    return report_every_preset(app);
  if (app->json)
    app_json_print(estimate_object(&e));
  else
    print_estimate(&e);
  return APP_OK;
}
