#include "base/team.h"

#include <omp.h>
#include <pthread.h>
#include <sys/resource.h>

#include "base/memory.h"

/* The nesting level of the innermost team of ours that this thread is in; 0 for none. */
static _Thread_local int own_level;

/* How many threads, of so many bytes each, fit in the eighth of a limit that he_memory_check
 * leaves. */
static size_t others_within(int resource, size_t each) {
  struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
  (void)getrlimit(resource, &limit);
  return limit.rlim_cur / 8 / each;
}

/* OpenMP ends the process if it cannot start a thread. Both limits count a stack whole, used or
 * not, and `ulimit -v` also the heap that glibc reserves for each thread. The stack is taken to be
 * the system's default, whatever OMP_STACKSIZE says. */
static size_t threads_that_fit(size_t wanted) {
  enum { GUARD_BYTES = 1 << 16, THREAD_HEAP_BYTES = 64 << 20 };
  size_t stack = 0;
  pthread_attr_t attributes;
  if (pthread_attr_init(&attributes) == 0) {
    (void)pthread_attr_getstacksize(&attributes, &stack);
    (void)pthread_attr_destroy(&attributes);
  }
  const size_t by_data = others_within(RLIMIT_DATA, stack + GUARD_BYTES);
  const size_t by_addresses = others_within(RLIMIT_AS, stack + GUARD_BYTES + THREAD_HEAP_BYTES);
  return 1 + HE_MIN(wanted - 1, HE_MIN(by_data, by_addresses));
}

void he_team_run(size_t threads, void (*member)(void *context), void *context) {
#pragma omp parallel num_threads(threads > 1 ? threads_that_fit(threads) : 1)
  {
    const int outer = own_level;
    own_level = omp_get_level();
    member(context);
    own_level = outer;
  }
}

bool he_team_can_help(void) {
  return own_level == omp_get_level() && omp_get_num_threads() > 1;
}
