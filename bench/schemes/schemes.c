/* he-bench schemes: what the other ways to protect the same data would cost. */
#include "schemes/scheme.h"
#include "studies.h"

#include <openssl/crypto.h>
#include <stdlib.h>

static bool is_shown(const bench_options *options, shown_in when) {
  return when == ALWAYS || (when == QUICK_ONLY) == options->quick;
}

/* A scheme that fails keeps its row, and none of its figures. */
static bool measure(bench_session *bench, scheme_results *out, const scheme *row) {
  *out = (scheme_results){.scheme = row, .security_bits = row->security_bits};
  if (row->shown_in == FULL_ONLY && !bench->options.full) {
    out->remedy = "The slowest key sizes run with --full.";
    return true;
  }
  bench_progress(bench, "%s", row->name);
  if (row->measure(bench, out))
    return true;
  *out = (scheme_results){.scheme = row,
                          .security_bits = out->security_bits,
                          .remedy = "A scheme failed: see the message about it."};
  return false;
}

bool study_schemes(bench_session *bench) {
  size_t listed = 0, count = 0;
  while (catalogue[listed].name)
    listed++;
  scheme_results *all = app_zeroed(listed, sizeof *all);
  bool ok = true;
  for (size_t row = 0; row < listed; row++)
    if (is_shown(&bench->options, catalogue[row].shown_in))
      ok = measure(bench, &all[count++], &catalogue[row]) && ok;
  bench_describe(bench, "OpenSSL", "%s", OpenSSL_version(OPENSSL_VERSION_STRING));
  report_schemes(bench, all, count);
  free(all);
  return ok;
}
