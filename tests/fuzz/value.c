/* A type, a value of it and any date format, on a line each. */
#include "base/fit.h"
#include "base/memory.h"
#include "targets.h"

/* What is read prints as text that reads back the same, and a type that is suggested fits. */
static bool check_value(const he_type *type, const char *text, he_notation notation) {
  he_error error;
  he_type fit;
  mpz_t value, again;
  bool rounded;
  he_type_init(&fit);
  mpz_inits(value, again, NULL);
  const bool accepted =
      he_value_read_or_advise(value, &rounded, type, text, notation, &error) == HE_OK;
  if (accepted) {
    char *printed = he_type_value_text(type, value);
    promise(he_value_read(again, &rounded, type, printed, (he_notation){0}, &error) == HE_OK);
    promise(!rounded && mpz_cmp(value, again) == 0);
    he_free(printed);
  }
  for (int from_base = 0; from_base < 2; from_base++)
    if (he_fit(&fit, from_base ? type : NULL, &text, 1, notation, &error) == HE_OK)
      promise(he_value_read(value, &rounded, &fit, text, notation, &error) == HE_OK);
  mpz_clears(value, again, NULL);
  he_type_clear(&fit);
  return accepted;
}

bool fuzz_value(const uint8_t *bytes, size_t size) {
  char *text = he_text_copy((const char *)bytes, size), *rest = text;
  const char *type_text = strsep(&rest, "\n"), *value = strsep(&rest, "\n");
  const he_notation notation = {.date_format = rest && *rest ? rest : NULL};
  he_error error;
  he_type type;
  he_type_init(&type);
  const bool accepted = value && he_type_parse(&type, type_text, &error) == HE_OK &&
                        check_value(&type, value, notation);
  he_type_clear(&type);
  he_free(text);
  return accepted;
}
