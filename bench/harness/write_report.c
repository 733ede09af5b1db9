/* A whole report, and the record of where it was measured. */
#include "harness/write.h"

void bench_write_json(FILE *out, const json_t *report) {
  json_dumpf(report, out, JSON_INDENT(1) | JSON_REAL_PRECISION(10));
  fputc('\n', out);
}

/* Leaves out what `known` says too. */
static void write_facts(FILE *out, json_t *run, const json_t *known, const char *indent,
                        bench_text_writer *write_text) {
  const char *name = NULL;
  const json_t *fact = NULL;
  json_object_foreach(run, name, fact) {
    if (json_equal(fact, json_object_get(known, name)))
      continue;
    fprintf(out, "%s- ", indent);
    write_text(out, name);
    fputs(": ", out);
    write_text(out, bench_text_of(run, name));
    fputc('\n', out);
  }
}

void bench_write_runs(FILE *out, const json_t *report, bench_text_writer *write_text) {
  json_t *last = json_object_get(report, "run");
  write_facts(out, last, NULL, "", write_text);
  json_t *earlier = json_object_get(report, "earlier");
  /* The studies of one run stand together. */
  for (void *at = json_object_iter(earlier); at;) {
    json_t *run = json_object_iter_value(at);
    for (const char *lead = "- what differed for "; json_equal(json_object_iter_value(at), run);
         at = json_object_iter_next(earlier, at), lead = ", ") {
      fputs(lead, out);
      write_text(out, json_object_iter_key(at));
    }
    fputs(":\n", out);
    write_facts(out, run, last, "  ", write_text);
  }
}
