/* A row of the comparison, and what is found out about it. */
#ifndef BENCH_SCHEMES_SCHEME_H
#define BENCH_SCHEMES_SCHEME_H

#include "harness/bench.h"
#include "schemes/ciphers/ciphers.h"
#include "schemes/job.h"

/* Seconds and bytes: of one message, or of one row of a job. Decryption is of a whole result. */
typedef struct {
  bench_samples setup, keygen, encrypt, compute, decrypt;
  double bytes;
  size_t rows;              /* that were timed */
  double estimated_compute; /* in place of `compute`, if libhe foresaw too long a day; or 0 */
} costs;

/* A day is timed whole if neither its encryption nor its sum is expected to take longer. */
enum { DAY_LIMIT_SECONDS = 60 };

enum { POLICY_SIZES = 4, USUAL_POLICY = 1 };
extern const unsigned policy_sizes[POLICY_SIZES];

typedef struct scheme scheme;

typedef struct {
  const scheme *scheme;
  const job_input *day;   /* if this is the only job to time; or NULL */
  const char *remedy;     /* why it was not run, or NULL */
  bool estimates_compute; /* its trials set is_estimate where they must */
  unsigned security_bits;
  costs message, jobs[JOBS], policies[POLICY_SIZES];
} scheme_results;

typedef bool measure_fn(bench_session *bench, scheme_results *out);
measure_fn measure_cipher, measure_additive, measure_libhe, measure_rabe, measure_lattigo;

/* Which runs show a scheme. */
typedef enum { ALWAYS, QUICK_ONLY, NOT_QUICK, FULL_ONLY } shown_in;

/* Another's figures, in milliseconds; 0 where there is none. */
typedef struct {
  const char *source;
  double keygen, encrypt, decrypt, growth, compute[JOBS];
} published;

struct scheme {
  const char *name, *computes;
  unsigned security_bits; /* 0 if it is broken; libhe gives its own */
  shown_in shown_in;
  measure_fn *measure;
  const cipher *cipher;
  const additive *additive;
  const char *variant; /* a preset of libhe, a scheme of rabe, or Lattigo's job for long QT */
  unsigned size;       /* of the key in bits, or libhe's slots */
  bool public_key;     /* libhe encrypts with it */
  bool is_rival;       /* libhe's target on long QT is set against this row */
  size_t rows[JOBS];   /* how many to time; 0 if it cannot do the job */
  published published;
  const char *note;
};

static inline bool scheme_computes(const scheme *row) {
  return row->rows[JOB_MEAN] || row->rows[JOB_LONG_QT];
}

/* Until one has no name. */
extern const scheme catalogue[];

void report_schemes(bench_session *bench, const scheme_results *all, size_t count);
void report_formulas(bench_session *bench, const scheme_results *all, size_t count);
void report_day(bench_session *bench, const scheme_results *all, size_t count,
                const job_input *day);

#endif
