#include "security/lattice.h"

#include "harness/process.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

basis basis_new(size_t size) {
  const basis lattice = {size, app_zeroed(size * size, sizeof(mpz_t))};
  for (size_t entry = 0; entry < size * size; entry++)
    mpz_init(lattice.entries[entry]);
  return lattice;
}

void basis_free(basis *lattice) {
  for (size_t entry = 0; entry < lattice->size * lattice->size; entry++)
    mpz_clear(lattice->entries[entry]);
  free(lattice->entries);
}

static void write_basis(FILE *out, const void *context) {
  const basis *lattice = context;
  fputc('[', out);
  for (size_t row = 0; row < lattice->size; row++) {
    fputc('[', out);
    for (size_t column = 0; column < lattice->size; column++)
      gmp_fprintf(out, "%Zd ", basis_at(lattice, row, column));
    fputs("]\n", out);
  }
  fputs("]\n", out);
}

static bool read_basis(basis *lattice, char *text) {
  char *rest = NULL;
  for (size_t entry = 0; entry < lattice->size * lattice->size; entry++) {
    const char *number = strtok_r(entry == 0 ? text : NULL, "[] \n", &rest);
    if (!number || mpz_set_str(lattice->entries[entry], number, 10) != 0)
      return false;
  }
  return true;
}

static double seconds_of_children(void) {
  struct rusage used = {0};
  getrusage(RUSAGE_CHILDREN, &used);
  return (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
         1e-6 * (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec);
}

bool basis_reduce(reducer *fplll, basis *lattice) {
  const double before = seconds_of_children();
  char *output = bench_program_feed(fplll->bench, (const char *[]){fplll->program, NULL},
                                    write_basis, lattice);
  fplll->seconds += seconds_of_children() - before;
  const bool ok = output && (read_basis(lattice, output) ||
                             BENCH_FAIL(fplll->bench, "%s printed no basis", fplll->program));
  free(output);
  return ok;
}
