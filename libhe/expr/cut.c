#include "expr/cut.h"

#include "base/memory.h"

void he_cut_clear(he_cut *cut) {
  for (size_t r = 0; cut->sums && r < cut->result_count; r++) {
    he_linear_form_free(cut->sums[r].totalled);
    he_linear_form_free(cut->sums[r].singles);
  }
  he_free(cut->sums);
  he_free(cut->kept);
  he_free(cut->noise);
  he_circuit_free(cut->rest);
  he_slice_circuit_clear(&cut->circuit);
  *cut = (he_cut){0};
}
