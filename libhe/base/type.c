#include "base/type.h"

#include "base/memory.h"

void he_type_init(he_type *type) {
  *type = (he_type){.kind = HE_NUMBER};
  mpz_inits(type->low, type->high, NULL);
}

void he_type_clear(he_type *type) {
  mpz_clears(type->low, type->high, NULL);
  he_categories_release(type->categories);
}

void he_type_copy_meaning(he_type *out, const he_type *type) {
  he_categories *categories = he_categories_share(type->categories);
  he_categories_release(out->categories);
  out->categories = categories;
  out->kind = type->kind;
  out->places = type->places;
  out->real = type->real;
  out->nullable = type->nullable;
}

static void drop_meaning(he_type *out) {
  he_type_copy_meaning(out, &(const he_type){.kind = HE_NUMBER});
}

void he_type_copy(he_type *out, const he_type *type) {
  mpz_set(out->low, type->low);
  mpz_set(out->high, type->high);
  he_type_copy_meaning(out, type);
  out->declared = type->declared;
}

void he_type_set_bits(he_type *out, size_t bits, bool is_signed) {
  mpz_set_ui(out->high, 0);
  mpz_setbit(out->high, bits - is_signed);
  mpz_mul_si(out->low, out->high, is_signed ? -1 : 0);
  mpz_sub_ui(out->high, out->high, 1);
  drop_meaning(out);
  out->declared = true;
}

void he_type_set_range(he_type *out, const mpz_t low, const mpz_t high) {
  mpz_t kept_high;
  mpz_init_set(kept_high, high);
  mpz_set(out->low, low);
  mpz_swap(out->high, kept_high);
  mpz_clear(kept_high);
  drop_meaning(out);
  out->declared = false;
}

/* Bits before the run of sign bits starts. */
static size_t magnitude_bits(const mpz_t value) {
  if (mpz_sgn(value) == 0)
    return 0;
  const size_t bits = mpz_sizeinbase(value, 2);
  const bool is_minus_power_of_two = mpz_sgn(value) < 0 && mpz_scan1(value, 0) == bits - 1;
  return bits - is_minus_power_of_two;
}

void he_type_set_fewest(he_type *out, const mpz_t value) {
  he_type_set_bits(out, magnitude_bits(value) + 1, true);
  out->declared = false;
}

void he_type_widen(he_type *out, const he_type *other) {
  out->declared = out->declared && other->declared && mpz_cmp(out->low, other->low) == 0 &&
                  mpz_cmp(out->high, other->high) == 0;
  if (mpz_cmp(other->low, out->low) < 0)
    mpz_set(out->low, other->low);
  if (mpz_cmp(other->high, out->high) > 0)
    mpz_set(out->high, other->high);
  out->real |= other->real;
  out->nullable |= other->nullable;
}

size_t he_type_bits(const he_type *type) {
  const size_t low = magnitude_bits(type->low), high = magnitude_bits(type->high);
  const size_t bits = HE_MAX(low, high) + he_type_is_signed(type);
  return HE_MAX(bits, 1);
}

size_t he_type_stored_bits(const he_type *type) {
  return he_type_bits(type) + type->nullable;
}

bool he_type_is_signed(const he_type *type) {
  return mpz_sgn(type->low) < 0;
}

bool he_type_is_full(const he_type *type) {
  if (type->kind != HE_NUMBER || type->places > 0)
    return false;
  he_type full;
  he_type_init(&full);
  he_type_set_bits(&full, he_type_bits(type), he_type_is_signed(type));
  const bool is_full = he_type_covers(type, &full);
  he_type_clear(&full);
  return is_full;
}

bool he_type_is_constant(const he_type *type) {
  return mpz_cmp(type->low, type->high) == 0;
}

bool he_type_holds(const he_type *type, const mpz_t value) {
  return mpz_cmp(type->low, value) <= 0 && mpz_cmp(value, type->high) <= 0;
}

bool he_type_covers(const he_type *type, const he_type *other) {
  return he_type_holds(type, other->low) && he_type_holds(type, other->high);
}

bool he_type_same_unit(const he_type *a, const he_type *b) {
  return a->kind == b->kind && a->places == b->places &&
         (a->kind != HE_CATEGORY || he_categories_equal(a->categories, b->categories));
}
