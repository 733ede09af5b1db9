/* The three computing jobs, on data that is the same for every scheme. */
#ifndef BENCH_SCHEMES_JOB_H
#define BENCH_SCHEMES_JOB_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
  JOB_MEAN,    /* the sum of the RR intervals, which the owner divides by their number */
  JOB_LONG_QT, /* how many beats have qt^2 > 250 rr */
  JOB_GENOME,  /* for each person, a weighted sum of the dosages of some variants */
  JOBS
} job_kind;

enum { VARIANTS = 20, SURVEY_BEATS = 87896 /* in the day of Kocabas et al. */ };

typedef struct {
  job_kind kind;
  size_t rows;
  uint32_t *beats; /* a recording for the mean; NULL if the rows are generated */
  bool is_day;     /* the whole of a day, and not a short trial */
} job_input;

/* Its name as a peer's argument, and in the names of files. */
const char *job_name(job_kind job);
size_t job_columns(job_kind job);
uint32_t job_cell(const job_input *job, size_t row, size_t column);
/* Public. */
uint32_t job_weight(job_kind job, size_t column);
/* The right answer. For the genome, the sum of each person's times their number, from 1. */
uint64_t job_answer(const job_input *job);

#endif
