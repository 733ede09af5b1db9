#include "engine/integer/noise.h"

#include "base/verify.h"
#include "engine/integer/bound.h"
#include "engine/integer/shape.h"

/* A worst case needs no history, so a state is its length and one bound. */
enum { STATE_LENGTH, STATE_BOUND, STATE_WORDS };

bool he_integer_bound_is_valid(const he_params *params, he_bound bound) {
  return he_bound_is_well_formed(bound) && bound <= he_shape_of(params)->limit;
}

double he_integer_bound_bits(const he_params *params, he_bound bound) {
  (void)params;
  return he_bound_log2_up(bound);
}

void he_integer_noise_of_bound(const he_params *params, he_noise *out, he_bound bound) {
  (void)params;
  out[STATE_LENGTH] = STATE_WORDS;
  out[STATE_BOUND] = bound;
}

he_bound he_integer_bound_of_noise(const he_params *params, const he_noise *noise) {
  (void)params;
  return noise[STATE_BOUND];
}

static void bound_outputs(he_bound out[2], const he_shape *shape, he_gate gate,
                          const he_bound in[3]) {
  const he_bound one = he_bound_power_of_two(0);
  switch (gate) {
  case HE_GATE_NOT:
    out[0] = he_bound_add_up(in[0], one);
    break;
  case HE_GATE_XOR:
  case HE_GATE_MERGE:
    out[0] = he_bound_add_up(in[0], in[1]);
    break;
  case HE_GATE_AND:
    out[0] = he_bound_mul_up(in[0], in[1]);
    break;
  case HE_GATE_HALF_ADDER:
    out[0] = he_bound_add_up(in[0], in[1]);
    out[1] = he_bound_mul_up(in[0], in[1]);
    break;
  case HE_GATE_FULL_ADDER: {
    const he_bound pair = he_bound_add_up(in[0], in[1]);
    out[0] = he_bound_add_up(pair, in[2]);
    out[1] = he_bound_add_up(he_bound_mul_up(in[0], in[1]), he_bound_mul_up(in[2], pair));
    break;
  }
  case HE_GATE_DENOISE:
  case HE_GATE_ROTATE:
    out[0] = shape->denoised;
    break;
  default:
    out[0] = one;
  }
}

static bool multiplies(he_gate gate) {
  return gate == HE_GATE_AND || gate == HE_GATE_HALF_ADDER || gate == HE_GATE_FULL_ADDER;
}

/* The parameters put a denoised bit under the threshold, and an adder of three such bits under the
 * limit. So the input that is named here is always noisier than a denoise would leave it. */
int he_integer_noise_of_gate(const he_params *params, he_noise *const out[2],
                             const he_noise_query *query) {
  const he_shape *shape = he_shape_of(params);
  he_bound in[3] = {0}, result[2] = {0};
  int noisiest = 0;
  for (int i = 0; i < (int)he_gate_inputs(query->gate); i++) {
    in[i] = query->in[i][STATE_BOUND];
    HE_VERIFY(he_integer_bound_is_valid(params, in[i]));
    if (in[i] > in[noisiest])
      noisiest = i;
  }
  if (query->feeds_product && multiplies(query->gate) && in[noisiest] > shape->threshold)
    return noisiest;

  bound_outputs(result, shape, query->gate, in);
  if (result[0] > shape->limit || result[1] > shape->limit)
    return noisiest;
  for (unsigned i = 0; i < he_gate_outputs(query->gate); i++)
    he_integer_noise_of_bound(params, out[i], result[i]);
  return HE_GATE_FITS;
}
