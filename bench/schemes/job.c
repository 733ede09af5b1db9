#include "schemes/job.h"

/* Spreads a place over [low, high], as if at random. */
static uint32_t scatter(uint64_t place, uint32_t low, uint32_t high) {
  const uint64_t golden = UINT64_C(0x9e3779b97f4a7c15);
  uint64_t word = (place + 1) * golden;
  word = (word ^ word >> 32) * golden;
  return low + (uint32_t)((word >> 32) % (high - low + 1));
}

const char *job_name(job_kind job) {
  static const char *const names[JOBS] = {"mean", "long-qt", "genome"};
  return names[job];
}

size_t job_columns(job_kind job) {
  return job == JOB_GENOME ? VARIANTS : job == JOB_LONG_QT ? 2 : 1;
}

uint32_t job_cell(const job_input *job, size_t row, size_t column) {
  const uint64_t place = row * VARIANTS + column;
  if (job->beats)
    return job->beats[row];
  if (job->kind == JOB_GENOME)
    return scatter(place, 0, 2);
  const bool is_qt = job->kind == JOB_LONG_QT && column == 0;
  return is_qt ? scatter(place, 330, 560) : scatter(place, 600, 1100);
}

uint32_t job_weight(job_kind job, size_t column) {
  return job == JOB_GENOME ? scatter(~column, 1, 1000) : 1;
}

static uint64_t row_answer(const job_input *job, size_t row) {
  const uint64_t first = job_cell(job, row, 0);
  if (job->kind == JOB_MEAN)
    return first;
  if (job->kind == JOB_LONG_QT)
    return first * first > UINT64_C(250) * job_cell(job, row, 1);
  uint64_t score = 0;
  for (size_t variant = 0; variant < VARIANTS; variant++)
    score += (uint64_t)job_weight(job->kind, variant) * job_cell(job, row, variant);
  return (row + 1) * score;
}

uint64_t job_answer(const job_input *job) {
  uint64_t answer = 0;
  for (size_t row = 0; row < job->rows; row++)
    answer += row_answer(job, row);
  return answer;
}
