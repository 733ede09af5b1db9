#include "engine/registry.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/endian.h"
#include "base/memory.h"
#include "engine/integer/integer.h"
#include "engine/lattice/lattice.h"

_Static_assert(HE_PARAMS_STORED_BYTES == 8 + 8 * HE_MAX_NUMBERS,
               "the engine, the slots and the numbers");

static const he_engine *const engines[] = {&he_integer_engine, &he_lattice_engine};

const char *he_preset_name(size_t index) {
  for (size_t e = 0; e < HE_COUNT_OF(engines); e++)
    for (size_t i = 0; engines[e]->preset_name(i); i++)
      if (index-- == 0)
        return engines[e]->preset_name(i);
  return NULL;
}

bool he_params_equal(const he_params *a, const he_params *b) {
  return a->engine == b->engine && a->slots == b->slots &&
         memcmp(a->numbers, b->numbers, sizeof a->numbers) == 0;
}

static const char *preset_with_numbers(const he_params *params) {
  for (size_t i = 0; params->engine->preset_name(i); i++) {
    he_params preset = {.engine = params->engine, .slots = params->slots};
    he_error ignored;
    if (params->engine->preset_numbers(&preset, i, &ignored) == HE_OK &&
        he_params_equal(&preset, params))
      return params->engine->preset_name(i);
  }
  return params->engine->earlier_preset ? params->engine->earlier_preset(params) : NULL;
}

bool he_params_alike(const he_params *a, const he_params *b) {
  return he_params_equal(a, b) ||
         (a->slots == b->slots && strcmp(a->name, b->name) == 0 && preset_with_numbers(a));
}

static he_status check_slots(unsigned slots, he_error *error) {
  if (slots < 1 || slots > HE_MAX_SLOTS)
    return HE_FAIL(error, HE_ERR_PARAMS, "slots must be from 1 to %d, not %u", HE_MAX_SLOTS, slots);
  return HE_OK;
}

he_status he_params_complete(he_params *params, he_error *error) {
  HE_TRY(check_slots(params->slots, error));
  HE_TRY(params->engine->derive(params, error));
  const char *preset = preset_with_numbers(params);
  params->name = preset ? preset : "custom";
  return HE_OK;
}

static he_status unknown_preset(const char *name, he_error *error) {
  char known[256] = "";
  for (size_t i = 0, used = 0; he_preset_name(i) && used < sizeof known; i++)
    used += (size_t)snprintf(known + used, sizeof known - used, "%s%s", i ? ", " : "",
                             he_preset_name(i));
  return HE_FAIL(error, HE_ERR_PARAMS, "unknown preset '%.40s'; the presets are %s", name, known);
}

he_status he_params_of_preset(he_params *out, const char *name, unsigned slots, he_error *error) {
  HE_TRY(check_slots(slots, error));
  for (size_t e = 0; e < HE_COUNT_OF(engines); e++)
    for (size_t i = 0; engines[e]->preset_name(i); i++)
      if (strcasecmp(name, engines[e]->preset_name(i)) == 0) {
        *out = (he_params){.engine = engines[e], .slots = slots};
        HE_TRY(engines[e]->preset_numbers(out, i, error));
        return he_params_complete(out, error);
      }
  return unknown_preset(name, error);
}

void he_params_encode(uint8_t out[HE_PARAMS_STORED_BYTES], const he_params *params) {
  he_store_u32(out, params->engine->stored_id);
  he_store_u32(out + 4, params->slots);
  for (size_t i = 0; i < HE_MAX_NUMBERS; i++)
    he_store_u64(out + 8 + 8 * i, params->numbers[i]);
}

he_status he_params_decode(he_params *out, const uint8_t stored[HE_PARAMS_STORED_BYTES],
                           he_error *error) {
  *out = (he_params){.slots = he_load_u32(stored + 4)};
  for (size_t e = 0; e < HE_COUNT_OF(engines); e++)
    if (engines[e]->stored_id == he_load_u32(stored))
      out->engine = engines[e];
  if (!out->engine)
    return HE_FAIL(error, HE_ERR_FORMAT, "it is for engine %u, which this version does not have",
                   he_load_u32(stored));
  for (size_t i = 0; i < HE_MAX_NUMBERS; i++)
    out->numbers[i] = he_load_u64(stored + 8 + 8 * i);
  if (he_params_complete(out, error) != HE_OK) {
    he_error_prefix(error, "its parameters are out of range");
    return HE_ERR_FORMAT;
  }
  if (out->engine->presets_only && !preset_with_numbers(out))
    return HE_FAIL(error, HE_ERR_FORMAT, "its parameters are not those of a %s preset",
                   out->engine->name);
  return HE_OK;
}

he_header he_header_of(uint32_t kind, const he_fingerprint *fingerprint, const he_params *params) {
  he_header header = {.version = HE_FORMAT_VERSION, .kind = kind, .fingerprint = *fingerprint};
  he_params_encode(header.params, params);
  return header;
}

he_status he_check_same_keys(he_keyed a, he_keyed b, he_error *error) {
  /* Any file can claim a fingerprint, so its parameters are compared too. */
  if (he_fingerprint_equal(a.fingerprint, b.fingerprint) && he_params_equal(a.params, b.params))
    return HE_OK;
  return HE_FAIL(error, HE_ERR_KEY, "%.400s belongs to key %.8s (%s), and %.400s to key %.8s (%s)",
                 a.name, a.fingerprint->text, a.params->name, b.name, b.fingerprint->text,
                 b.params->name);
}
