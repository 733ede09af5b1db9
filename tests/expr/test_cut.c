/* A circuit on slices and its rest, run on plain numbers, give what the rows' own circuit gives. */
#include <math.h>
#include <stdlib.h>

#include "engine/packed/noise.h"
#include "expr/cutter.h"
#include "generator.h"

typedef struct {
  plain_program program;
  he_cut cut;
  const char *text;
} cut_program;

/* The program's first input is a single value in no slice if `first_noise` is infinite. */
static void cut_open(cut_program *out, double first_noise, double noise) {
  const plain_program *program = &out->program;
  const he_lowered *lowered = &program->lowered;
  he_cut_input *inputs = calloc(he_circuit_inputs(lowered->circuit) + 1, sizeof *inputs),
               *next = inputs;
  for (size_t i = 0; i < program->input_count; i++)
    for (size_t left = he_type_stored_bits(&program->types[i]); left > 0; left--)
      *next++ =
          (he_cut_input){i ? noise : first_noise, .is_single = i == 0 && first_noise == INFINITY};
  he_error error;
  require(he_cut_make(&out->cut, lowered, lowered, inputs, &program->params, &error) == HE_OK,
          "%s: %s", out->text, error.message);
  free(inputs);
}

/* One slot of every node. All results are present. Free it. */
static int64_t *simulate_slices(const cut_program *c, const uint8_t *inputs) {
  const he_slice_circuit *circuit = &c->cut.circuit;
  const int64_t modulus = c->program.params.slices.modulus;
  int64_t *values = calloc(circuit->node_count, sizeof *values);
  for (size_t n = 0; n < circuit->node_count; n++) {
    const he_slice_node *node = &circuit->nodes[n];
    int64_t value = node->op == HE_SLICE_MASK ? 1 : node->argument;
    if (node->op == HE_SLICE_INPUT)
      value = c->cut.noise[n] < INFINITY ? inputs[node->argument] : 12345;
    for (size_t i = 0; i < node->term_count; i++) {
      const he_slice_term term = circuit->terms[node->first_term + i];
      value +=
          term.weight * values[term.left] * (term.right == HE_SLICE_NONE ? 1 : values[term.right]);
    }
    values[n] = (value % modulus + modulus) % modulus;
  }
  return values;
}

static void check_sum(const cut_program *c, size_t r, const int64_t *values, const uint8_t *inputs,
                      const mpz_t expected) {
  const he_cut_sum *sum = &c->cut.sums[r];
  const he_slice_limits *limits = &c->program.params.slices;
  mpz_t total;
  mpz_init_set(total, sum->totalled->constant);
  for (size_t i = 0; i < sum->totalled->count; i++) {
    const he_weighted_bit *term = &sum->totalled->terms[i];
    require(values[term->input] <= 1 && mpz_sgn(term->weight) > 0, "%s counts no bit", c->text);
    require(c->cut.noise[term->input] + 1 <= limits->totalled_noise + log2(limits->most_total),
            "%s totals too much noise", c->text);
    mpz_addmul_ui(total, term->weight, (unsigned long)values[term->input]);
  }
  for (size_t i = 0; i < sum->singles->count; i++)
    mpz_addmul_ui(total, sum->singles->terms[i].weight, inputs[sum->singles->terms[i].input]);
  require(mpz_cmp(total, expected) == 0, "%s: sum %zu is wrong", c->text, r);
  mpz_clear(total);
}

static void check_row(const cut_program *c) {
  const plain_program *program = &c->program;
  const he_lowered *lowered = &program->lowered;
  const size_t stored = he_circuit_inputs(lowered->circuit);
  const size_t outputs = he_circuit_outputs(lowered->circuit);
  uint8_t *inputs = calloc(stored + c->cut.kept_count + 2 * outputs, 1), *end = inputs;
  uint8_t *kept = inputs + stored, *expected = kept + c->cut.kept_count, *rest = expected + outputs;
  for (size_t i = 0; i < program->input_count; i++)
    end = put_bits(end, &program->types[i], program->values[i]);
  int64_t *values = simulate_slices(c, inputs);
  for (size_t i = 0; i < c->cut.kept_count; i++) {
    const uint32_t node = c->cut.kept[i];
    require(values[node] <= 1 && c->cut.noise[node] <= program->params.slices.kept_noise,
            "%s keeps what cannot be read", c->text);
    kept[i] = (uint8_t)values[node];
  }
  he_error error;
  ck_assert(he_circuit_simulate(lowered->circuit, expected, inputs, &error) == HE_OK);
  ck_assert(!c->cut.rest || he_circuit_simulate(c->cut.rest, rest, inputs, &error) == HE_OK);
  mpz_t *results = numbers_new(lowered->result_count);
  plain_simulate(results, lowered, inputs);
  for (size_t r = 0, first = 0; r < lowered->result_count; r++) {
    const size_t bits = he_type_stored_bits(&lowered->results[r].type);
    if (c->cut.sums[r].totalled)
      check_sum(c, r, values, inputs, results[r]);
    else if (lowered->results[r].fold != HE_FOLD_COUNT)
      require(memcmp((c->cut.rest ? rest : kept) + first, expected + first, bits) == 0,
              "%s: result %zu is wrong", c->text, r);
    first += bits;
  }
  numbers_free(results, lowered->result_count);
  free(values);
  free(inputs);
}

static void check_random_rows(cut_program *c, int rows) {
  while (rows-- > 0) {
    for (size_t i = 0; i < c->program.input_count; i++) {
      random_value(c->program.values[i], &c->program.types[i]);
      if (c->program.types[i].nullable && random_below(8) == 0)
        set_na(c->program.values[i]);
    }
    check_row(c);
  }
}

START_TEST(random_programs_are_right_wherever_they_are_cut) {
  static const struct {
    unsigned depth, most_bits;
    int programs;
  } sizes[] = {{1, 4, 400}, {2, 5, 300}, {1, 11, 120}, {3, 9, 60}, {2, 70, 20}};
  int whole = 0, partly = 0;
  for (int left = repeats(sizes[_i].programs); left > 0; left--) {
    generated made;
    generate(&made, sizes[_i].depth, sizes[_i].most_bits);
    source from = source_of(&made);
    from.preset = "secure-128";
    cut_program c = {.text = made.text};
    plain_open(&c.program, from);
    if (c.program.status == HE_OK) {
      he_lowered *lowered = &c.program.lowered;
      const bool sums = random_below(2);
      for (size_t r = 0; sums && r < lowered->result_count; r++)
        lowered->results[r].fold = lowered->results[r].type.nullable ? HE_FOLD_MIN : HE_FOLD_SUM;
      const double noise = HE_BFV_SECRET_NOISE_BITS + 70.0 * (double)random_below(3);
      cut_open(&c, random_below(6) ? noise : INFINITY, noise);
      whole += !c.cut.rest;
      partly += c.cut.rest && c.cut.kept_count > 0;
      check_random_rows(&c, 12);
      he_cut_clear(&c.cut);
    }
    plain_close(&c.program);
    free(made.text);
  }
  ck_assert_int_gt(_i < 3 ? whole : partly, 0);
}
END_TEST

/* Products of two slices that the outputs need. */
static size_t count_products(const he_cut *cut) {
  const he_slice_circuit *circuit = &cut->circuit;
  bool *is_live = calloc(circuit->node_count, sizeof *is_live);
  for (size_t i = 0; i < cut->kept_count; i++)
    is_live[cut->kept[i]] = true;
  for (size_t r = 0; r < cut->result_count; r++)
    for (size_t i = 0; cut->sums[r].totalled && i < cut->sums[r].totalled->count; i++)
      is_live[cut->sums[r].totalled->terms[i].input] = true;
  size_t products = 0;
  for (size_t n = circuit->node_count; n-- > 0;)
    for (size_t i = 0; is_live[n] && i < circuit->nodes[n].term_count; i++) {
      const he_slice_term term = circuit->terms[circuit->nodes[n].first_term + i];
      products += term.right != HE_SLICE_NONE;
      is_live[term.left] = is_live[term.right == HE_SLICE_NONE ? term.left : term.right] = true;
    }
  free(is_live);
  return products;
}

START_TEST(usual_questions_need_no_gate_for_any_row) {
  static const struct {
    const char *text;
    size_t most_products;
  } questions[] = {{"mean(rr)", 0},
                   {"countif(rr < 400)", 12},
                   {"sd(rr)", 55},
                   {"corr(qt, rr)", 240},
                   {"countif(qt < rr)", 36},
                   {"100*mean(qt*qt > 250*rr)", 330},
                   {"countif(w/(h/100)^2 > 25)", 520},
                   {"mean(w where qt > 450)", 30},
                   {"d = rr - qt; mean(d*d), countif(abs(d) > 50)", 330},
                   {"hist(rr, 400, 1400, 100)", 90},
                   {"mean(sqrt(rr))", 450},
                   {"countif(qt > 300 && qt < 500 && rr > 600 && w > 50 && h < 190 && a > 0)", 130},
                   {"countif(qt > 450 || rr < 400 || w > 150 || h < 140)", 80},
                   {"sd(w where (qt > 450 || rr < 400) && h > 150 && !(a == b))", 330},
                   {"mean(w where w/(h/100)^2 > 30)", 520},
                   {"qt > 450 && rr < 400 && w > 150 && h < 140", 110},
                   {"a + b", 200},
                   {"qt*qt > 250*rr", 330}};
  cut_program c = {.text = questions[_i].text};
  plain_open(&c.program, (source){c.text,
                                  "rr[]?:0..2047 qt[]?:0..1023 w[]?:0.0..200.0 h[]?:100.0..220.0 "
                                  "a[]:i32 b[]:i32",
                                  .preset = "secure-128"});
  require(c.program.status == HE_OK, "%s", c.program.error.message);
  cut_open(&c, HE_BFV_PUBLIC_NOISE_BITS, HE_BFV_PUBLIC_NOISE_BITS);
  require(!c.cut.rest, "%s has a rest", c.text);
  require(count_products(&c.cut) <= questions[_i].most_products, "%s takes %zu products", c.text,
          count_products(&c.cut));
  check_random_rows(&c, 300);
  he_cut_clear(&c.cut);
  plain_close(&c.program);
}
END_TEST

START_TEST(narrow_programs_are_right_on_every_row) {
  static const char *const texts[] = {"x*x > 5*y",       "3*x*x*x <= y*y",  "x*x*x < y*y*y - 9",
                                      "abs(x - y) > 17", "abs(x - y) < 17", "abs(x + y) >= 1",
                                      "min(x, y) * 7",   "x*y + 3*x - y",   "x != y && x > -y"};
  cut_program c = {.text = texts[_i]};
  plain_open(&c.program, (source){c.text, "x:-60..50 y:3..100", .preset = "secure-128"});
  cut_open(&c, HE_BFV_SECRET_NOISE_BITS, HE_BFV_SECRET_NOISE_BITS);
  for (long x = -60; x <= 50; x++)
    for (long y = 3; y <= 100; y++) {
      mpz_set_si(c.program.values[0], x);
      mpz_set_si(c.program.values[1], y);
      check_row(&c);
    }
  he_cut_clear(&c.cut);
  plain_close(&c.program);
}
END_TEST

/* Three-valued logic nests in more ways than the generator finds. */
static void write_condition(FILE *text, unsigned depth) {
  static const char *const leaves[] = {"a > 9", "b", "c < a", "d == 3", "e != 77", "b < d", "e"};
  if (depth == 0 || random_below(5) == 0) {
    (void)fputs(leaves[random_below(HE_COUNT_OF(leaves))], text);
    return;
  }
  (void)fputs(random_below(4) ? "(" : "!(", text);
  write_condition(text, depth - 1);
  (void)fputs(random_below(2) ? " && " : " || ", text);
  write_condition(text, depth - 1);
  (void)fputs(")", text);
}

START_TEST(chains_of_conditions_are_right) {
  for (int left = repeats(60); left > 0; left--) {
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    (void)fputs((const char *[]){"(", "countif(", "sum(e where "}[left % 3], stream);
    write_condition(stream, 1 + (unsigned)random_below(6));
    (void)fputs(")", stream);
    (void)fclose(stream);
    cut_program c = {.text = text};
    plain_open(&c.program,
               (source){text, "a[]?:u5 b[]?:u1 c[]:i6 d[]?:2..4 e[]?:u13", .preset = "secure-128"});
    require(c.program.status == HE_OK, "%s: %s", text, c.program.error.message);
    cut_open(&c, HE_BFV_SECRET_NOISE_BITS, HE_BFV_SECRET_NOISE_BITS);
    check_random_rows(&c, 40);
    he_cut_clear(&c.cut);
    plain_close(&c.program);
    free(text);
  }
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, random_programs_are_right_wherever_they_are_cut, 0, 5);
  tcase_add_loop_test(tests, usual_questions_need_no_gate_for_any_row, 0, 18);
  tcase_add_test(tests, chains_of_conditions_are_right);
  tcase_add_loop_test(tests, narrow_programs_are_right_on_every_row, 0, 9);
}
