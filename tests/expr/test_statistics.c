/* Column functions on random tables, against their textbook formulas in long double. */
#include <math.h>
#include <stdlib.h>

#include "plain_table.h"

typedef struct {
  long double a[PLAIN_MOST_ROWS], b[PLAIN_MOST_ROWS];
  size_t row[PLAIN_MOST_ROWS], count;
} pairs;

/* The first argument of the functions, as a program and in C. NAN is NA. */
static const char *const arguments[] = {"x",           "x where y > 3", "x * 0.25 - y",
                                        "x * 1.0 / y", "log(y)",        "sqrt(x * 1.0)"};

static long double argument(size_t which, long double x, long double y) {
  const long double values[] = {x,
                                y > 3 ? x : NAN,
                                x / 4 - y,
                                y != 0 ? x / y : NAN,
                                y > 0 ? logl(y) : NAN,
                                x >= 0 ? sqrtl(x) : NAN};
  return values[which];
}

static long double mean_of(const long double *x, size_t count) {
  long double sum = 0;
  for (size_t i = 0; i < count; i++)
    sum += x[i];
  return count ? sum / (long double)count : NAN;
}

static long double covariance(const long double *x, const long double *y, size_t count) {
  long double sum = 0;
  for (size_t i = 0; i < count; i++)
    sum += (x[i] - mean_of(x, count)) * (y[i] - mean_of(y, count));
  return count < 2 ? NAN : fabsl(sum) < 1e-14L ? 0 : sum / (long double)(count - 1);
}

static int by_value(const void *a, const void *b) {
  return (*(const long double *)a > *(const long double *)b) -
         (*(const long double *)a < *(const long double *)b);
}

static long double quantile(pairs p, long double share) {
  if (p.count == 0)
    return NAN;
  qsort(p.a, p.count, sizeof *p.a, by_value);
  const long double place = share * (long double)(p.count - 1);
  const size_t below = (size_t)place;
  return p.a[below] +
         (place - (long double)below) * (p.a[HE_MIN(below + 1, p.count - 1)] - p.a[below]);
}

static long double row_of_greatest(const pairs *p) {
  size_t best = 0;
  for (size_t i = 0; i < p->count; i++)
    best = p->a[i] > p->a[best] ? i : best;
  return p->count ? (long double)p->row[best] + 1 : NAN;
}

static void check(const char *title, const char *found, const pairs *p, long double tolerance) {
  const size_t n = p->count;
  const long double mean = mean_of(p->a, n), var = covariance(p->a, p->a, n);
  const long double cov = covariance(p->a, p->b, n), spread = covariance(p->b, p->b, n);
  const long double slope = var != 0 ? cov / var : NAN;
  const long double right[] = {(long double)n,
                               mean * (long double)n,
                               mean,
                               var,
                               sqrtl(var),
                               mean + 2 * sqrtl(var),
                               quantile(*p, 0),
                               quantile(*p, 0.5L),
                               quantile(*p, 0.3L),
                               quantile(*p, 1),
                               row_of_greatest(p),
                               cov,
                               var * spread != 0 ? cov / sqrtl(var * spread) : NAN,
                               slope,
                               mean_of(p->b, n) - slope * mean};
  const char *at = found;
  for (size_t i = 0; i < HE_COUNT_OF(right); i++, at += strcspn(at, " ") + 1) {
    const long double value = at[0] == 'N' ? NAN : strtold(at, NULL);
    require(isnan(value) ? isnan(right[i])
                         : fabsl(value - right[i]) <= (i == 5 ? 1e-4L : tolerance),
            "%s: output %zu of %s should be %.6Lf", title, i + 1, found, right[i]);
  }
}

static int random_cell(int low, int high, bool has_gaps) {
  const uint64_t kind = random_below(6);
  if (kind == 0 && has_gaps)
    return NA;
  return kind == 1 ? low : kind == 2 ? high : low + (int)random_below((uint64_t)(high - low) + 1);
}

static void check_table(plain_program *program, const char *text, size_t which, const int ends[4],
                        bool has_gaps) {
  int x[PLAIN_MOST_ROWS], y[PLAIN_MOST_ROWS];
  const size_t rows = random_below(3) ? random_below(6) : random_below(PLAIN_MOST_ROWS + 1);
  pairs p = {.count = 0};
  char *title = NULL;
  append(&title, "%s on", text);
  for (size_t i = 0; i < rows; i++) {
    x[i] = random_cell(ends[0], ends[1], has_gaps);
    y[i] = random_cell(ends[2], ends[3], has_gaps);
    append(&title, " %d,%d", x[i], y[i]);
    p.a[p.count] = argument(which, x[i], y[i]);
    p.b[p.count] = y[i];
    p.row[p.count] = i;
    p.count += x[i] != NA && y[i] != NA && !isnan(p.a[p.count]);
  }
  char *found = plain_table_run(program, (plain_table){x, y, rows});
  check(title, found, &p, which < 3 ? 0.5000001e-4L : 1e-4L);
  free(found);
  free(title);
}

START_TEST(statistics_agree_with_their_formulas) {
  for (int run = 0; run < repeats(3); run++) {
    const char *mark = (const char *[]){"", "!", "?"}[run % 3];
    const int low = (int)random_below(40) - 20, least = (int)random_below(6);
    const int ends[] = {low, low + 1 + (int)random_below(30), least,
                        least + 1 + (int)random_below(9)};
    char *text = NULL, *inputs = NULL;
    append(&inputs, "x[]%s:%d..%d y[]%s:%d..%d", mark, ends[0], ends[1], mark, ends[2], ends[3]);
    append(&text,
           "a = (%s) where !isna(x + y); count(a), sum(a), mean(a), var(a), sd(a), mean(a) + 2 * "
           "sd(a), min(a), median(a), quantile(a, 0.3), quantile(a, 1), argmax(a), cov(a, y), "
           "corr(y, a), slope(y, a), intercept(y, a) # %s",
           arguments[_i], inputs);
    plain_program program;
    plain_open(&program, (source){text, .inputs = inputs});
    require(program.status == HE_OK, "%s: %s", text, program.error.message);
    for (int table = 0; table < (_i < 3 ? 6 : 2); table++)
      check_table(&program, text, (size_t)_i, ends, *mark);
    plain_close(&program);
    free(text);
    free(inputs);
  }
}
END_TEST

/* A stored column is ranked without masking its NA rows, which are 0. */
START_TEST(medians_of_every_small_range_are_right) {
  for (int low = -5; low <= 5; low++)
    for (int high = low; high <= low + 9; high += 3) {
      char inputs[32];
      (void)snprintf(inputs, sizeof inputs, "x[]?:%d..%d", low, high);
      plain_program program;
      plain_open(&program, (source){"median(x)", .inputs = inputs});
      require(program.status == HE_OK, "%s: %s", inputs, program.error.message);
      for (size_t rows = 1; rows <= 6; rows++) {
        int x[6];
        pairs p = {.count = 0};
        for (size_t i = 0; i < rows; i++) {
          p.a[p.count] = x[i] = random_cell(low, high, true);
          p.count += x[i] != NA;
        }
        char *found = plain_table_run(&program, (plain_table){x, NULL, rows});
        require(p.count ? strtold(found, NULL) == quantile(p, 0.5L) && *found != 'N'
                        : *found == 'N',
                "%s gives %s, not %Lf", inputs, found, quantile(p, 0.5L));
        free(found);
      }
      plain_close(&program);
    }
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, statistics_agree_with_their_formulas, 0, HE_COUNT_OF(arguments));
  tcase_add_test(tests, medians_of_every_small_range_are_right);
}
