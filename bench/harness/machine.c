#include "harness/machine.h"

#include "harness/table.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

unsigned bench_cores(void) {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed) : 1;
}

/* A virtual machine may give only the brand as the name, so the family and model go with it. */
static void describe_processor(bench_session *bench) {
  char line[256], name[256] = "unknown", family[16] = "", model[16] = "";
  FILE *file = fopen("/proc/cpuinfo", "r");
  while (file && fgets(line, sizeof line, file) &&
         sscanf(line, "model name : %255[^\n]", name) != 1)
    if (sscanf(line, "cpu family : %15s", family) != 1)
      (void)sscanf(line, "model : %15s", model);
  if (file)
    fclose(file);
  if (*family && *model)
    bench_describe(bench, "processor", "%s (family %s, model %s)", name, family, model);
  else
    bench_describe(bench, "processor", "%s", name);
}

static void describe_command(bench_session *bench) {
  const bench_options *options = &bench->options;
  char *text = NULL;
  size_t size = 0;
  FILE *out = app_need(open_memstream(&text, &size));
  fprintf(out, "he-bench%s%s%s --threads %u", options->quick ? " --quick" : "",
          options->full ? " --full" : "", options->portable ? " --portable" : "", options->threads);
  if (options->day)
    fputs(" --day FILE", out);
  if (options->trial)
    fputs(" --trial FILE", out);
  if (options->repeats)
    fprintf(out, " --repeats %u", options->repeats);
  for (size_t i = 0; i < options->presets.count; i++)
    fprintf(out, " --preset %s", options->presets.items[i]);
  for (size_t i = 0; i < options->studies.count; i++)
    fprintf(out, " %s", options->studies.items[i]);
  fclose(out);
  bench_describe(bench, "command", "%s", (char *)app_need(text));
  free(text);
}

void bench_describe_run(bench_session *bench) {
  describe_command(bench);
  const time_t now = time(NULL);
  struct tm parts;
  char date[32];
  if (gmtime_r(&now, &parts) && strftime(date, sizeof date, "%Y-%m-%d", &parts))
    bench_describe(bench, "date", "%s", date);
  describe_processor(bench);
  bench_describe(bench, "cores", "%u", bench_cores());
  const double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
  bench_describe(bench, "memory", "%s", bench_label_of(memory, BENCH_BYTES).text);
  double load = 0;
  if (getloadavg(&load, 1) == 1)
    bench_describe(bench, "load at the start", "%.1f", load);
  struct utsname system;
  if (uname(&system) == 0)
    bench_describe(bench, "system", "%s %.*s, %s", system.sysname,
                   (int)strspn(system.release, "0123456789."), system.release, system.machine);
#ifdef __clang__
  const char *compiler = "Clang " __clang_version__;
#else
  const char *compiler = "GCC " __VERSION__;
#endif
  bench_describe(bench, "libhe", "%s, %s build, %s", HE_VERSION, HE_BUILD_TYPE, compiler);
}
