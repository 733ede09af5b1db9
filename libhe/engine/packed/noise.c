#include "engine/packed/noise.h"

#include <math.h>

#include "engine/packed/product.h"
#include "engine/packed/secret.h"

/* At a root, a polynomial with independent sub-Gaussian coefficients has a squared magnitude over x
 * times its mean with a probability under x e^(1 - x). For a sum of nine it is (x/9)^9 e^(9 - x).
 * These make both under 2^-176, and so under 2^-163 for any root. */
static const double TAIL = 128, TAIL_OF_NINE = 160;

void he_bfv_noise_model(he_slice_noise_model *out) {
  const double n = HE_BFV_DEGREE, t = HE_BFV_PLAIN_MODULUS;
  const double uniform = sqrt(TAIL * n / 12);            /* R: coefficients within 1/2 */
  const double gaussian = sqrt(TAIL * n) * HE_BFV_SIGMA; /* E */
  const double secret = sqrt(HE_BFV_MOST_SECRET_SQUARE); /* S */
  const double largest = n / 2;                          /* any coefficients within 1/2 */
  /* Of the phase over Q, before it is reduced. */
  const double phase = largest + uniform * secret;
  /* The digits times the key's noise, by Cauchy and Schwarz, over the size of a digit. */
  const double switching = TAIL_OF_NINE / TAIL * uniform * gaussian;
  const double first_prime = (double)he_bfv_prime(0);

  /* v'' = t (v f' + v' f - v v'), where f is that phase and |v| < 1. */
  *out = (he_slice_noise_model){.least_level = HE_BFV_LEAST_LEVEL,
                                .top_level = HE_BFV_LEVELS,
                                .product_gain = t * (phase + 1),
                                .mask_gain = t * largest,
                                .most_product_weight = HE_BFV_MOST_WEIGHT};
  double unit = 1, spare_prime = 1;
  for (size_t level = HE_BFV_LEVELS; level >= HE_BFV_LEAST_LEVEL; level--) {
    out->at[level].fresh = unit;
    out->at[level].plain = unit * largest;
    out->at[level].drop = unit * phase;
    /* Scaling rounds three polynomials, and dividing out the spare prime rounds two. */
    out->at[level].relinearise =
        unit * (2 * phase + uniform * secret * secret + switching * first_prime / spare_prime);
    spare_prime = (double)he_bfv_prime(level - 1);
    unit *= spare_prime;
  }
}
