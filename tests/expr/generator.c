#include "generator.h"

#include <stdio.h>

typedef struct {
  char **text;
  unsigned most_bits, bound_names;
  bool wraps;
} writer;

#define PICK(array) ((array)[random_below(HE_COUNT_OF(array))])

static unsigned below(unsigned bound) {
  return (unsigned)random_below(bound);
}

static void write_width(char *out, size_t size, unsigned most_bits) {
  (void)snprintf(out, size, "%c%u", below(2) ? 'i' : 'u', 1 + below(most_bits));
}

static void write_type(char *out, size_t size, unsigned most_bits) {
  const long reach = 1L << below(HE_MIN(most_bits, 30));
  const long low = (long)random_below(2 * reach) - reach;
  if (below(2))
    write_width(out, size, most_bits);
  else
    (void)snprintf(out, size, "%ld..%ld", low, low + 1 + (long)random_below(reach));
}

static void write_leaf(writer *w) {
  static const char *const literals[] = {"0",  "1",  "-1",  "2",    "3",     "7",   "8",
                                         "-8", "10", "-21", "0xff", "0b101", "300", "-128"};
  const unsigned kind = below(10);
  if (kind < 3)
    append(w->text, "%s", PICK(literals));
  else if (kind < 6 && w->bound_names)
    append(w->text, "t%u", below(w->bound_names));
  else
    append(w->text, "%c", 'a' + below(GENERATED_INPUTS));
}

static void write_expression(writer *w, unsigned depth);

/* In a form, E is any expression, W one of a declared width, C a shift count, N an exponent and
 * T a type. */
static void write_form(writer *w, const char *form, unsigned depth) {
  static const char *const widths[] = {"T(E)", "T(E)", "a", "b", "rotl(T(E), E)", "(c & c)", "+d"};
  static const char *const counts[] = {"u2(E)", "u3(E)", "1", "3", "(1 + 1)", "(E < E)", "9"};
  char type[16];
  for (; *form; form++) {
    switch (*form) {
    case 'E':
      write_expression(w, depth);
      break;
    case 'W':
      write_form(w, w->wraps && below(2) ? "E" : PICK(widths), depth);
      break;
    case 'C':
      write_form(w, w->wraps && below(2) ? "(E)" : PICK(counts), depth);
      break;
    case 'N':
      append(w->text, "%u", w->wraps && !below(4) ? below(300) : below(4));
      break;
    case 'T':
      write_width(type, sizeof type, w->most_bits);
      append(w->text, "%s", type);
      break;
    default:
      append(w->text, "%c", *form);
    }
  }
}

static void write_expression(writer *w, unsigned depth) {
  static const char *const forms[] = {"(E + E)",
                                      "(E - E)",
                                      "(E * E)",
                                      "(E / E)",
                                      "(E % E)",
                                      "(E < E)",
                                      "(E <= E)",
                                      "(E > E)",
                                      "(E >= E)",
                                      "(E == E)",
                                      "(E != E)",
                                      "(E && E)",
                                      "(E || E)",
                                      "(E & E)",
                                      "(E | E)",
                                      "xor(E, E)",
                                      "min(E, E)",
                                      "max(E, E)",
                                      "(E << C)",
                                      "(E >> C)",
                                      "rotl(W, E)",
                                      "rotr(W, E)",
                                      "popcount(W)",
                                      "clz(W)",
                                      "ctz(W)",
                                      "(E ? E : E)",
                                      "(E)^N",
                                      "-E",
                                      "~E",
                                      "!E",
                                      "abs(E)",
                                      "sqrt(E)",
                                      "T(E)",
                                      "E + E",
                                      "E - E",
                                      "E * E",
                                      "E - (E - E * E)",
                                      "T(E * E + E)",
                                      "(E * E < E + E)",
                                      "+E"};
  if (depth == 0 || below(6) == 0)
    write_leaf(w);
  else
    write_form(w, PICK(forms), depth - 1);
}

void generate(generated *out, unsigned depth, unsigned most_bits) {
  *out = (generated){.flags = below(2) ? HE_ENCRYPT_LITERALS : 0};
  if (below(3) == 0)
    write_width(out->wrap, sizeof out->wrap, most_bits);
  for (unsigned i = 0; i < GENERATED_INPUTS; i++) {
    write_type(out->types[i], sizeof out->types[i], most_bits);
    if (out->wrap[0] && below(2))
      memcpy(out->types[i], out->wrap, sizeof out->wrap);
    char entry[72];
    const int length = snprintf(entry, sizeof entry, "%c:%s ", 'a' + i, out->types[i]);
    memcpy(out->inputs + strlen(out->inputs), entry, (size_t)length);
  }
  writer w = {.text = &out->text, .most_bits = most_bits, .wraps = out->wrap[0] != '\0'};
  for (unsigned names = below(3); w.bound_names < names; w.bound_names++) {
    append(w.text, "t%u = ", w.bound_names);
    write_form(&w, "E; ", depth - 1);
  }
  write_form(&w, below(3) ? "E" : "E, E", depth);
}

source source_of(const generated *program) {
  return (source){.text = program->text,
                  .inputs = program->inputs,
                  .wrap = program->wrap[0] ? program->wrap : NULL,
                  .flags = program->flags};
}

bool is_fair_refusal(const char *message) {
  return strstr(message, "division by zero") || strstr(message, "too large");
}

void random_value(mpz_t out, const he_type *type) {
  if (type->nullable && below(5) == 0) {
    set_na(out);
    return;
  }
  const unsigned kind = below(8);
  if (kind < 2) {
    mpz_set(out, kind ? type->low : type->high);
    return;
  }
  mpz_set_si(out, (long)below(3) - 1);
  if (kind == 2 && he_type_holds(type, out))
    return;
  for (size_t bits = 0; bits < he_type_bits(type) + 16; bits += 32) {
    mpz_mul_2exp(out, out, 32);
    mpz_add_ui(out, out, (uint32_t)random_word());
  }
  mpz_t size;
  mpz_init(size);
  mpz_sub(size, type->high, type->low);
  mpz_add_ui(size, size, 1);
  mpz_mod(out, out, size);
  mpz_add(out, out, type->low);
  mpz_clear(size);
}
