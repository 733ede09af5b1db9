#include "faults/sweep.h"

#include <glob.h>
#include <unistd.h>

#include "faults/scenarios.h"

/* Whatever is there is whole, and out.he is never lost. */
static void check_files(party *p) {
  he_table *table = NULL;
  he_key *key = NULL;
  glob_t strays, kept;
  require_ok(p->ev, he_table_load(p->ev, &table, "out.he"));
  if (access("new.key", F_OK) == 0)
    require_ok(p->ev, he_key_load(p->ev, &key, "new.key"));
  require(glob("{.,kept/.}he*", GLOB_BRACE, NULL, &strays) == GLOB_NOMATCH, "a temporary is left");
  globfree(&strays);
  he_table_free(table);
  he_key_free(key);
  (void)unlink("new.key");
  if (glob("kept/*", 0, NULL, &kept) == 0)
    for (size_t i = 0; i < kept.gl_pathc; i++)
      (void)unlink(kept.gl_pathv[i]);
  globfree(&kept);
}

/* A finished file that could not take its name is whole, and lies where the message says. */
static void take_kept_file(party *p, const char *message) {
  const char *path = strstr(message, "kept as ");
  he_table *table = NULL;
  if (!path)
    return;
  path += strlen("kept as ");
  if (!strstr(message, "chunk-"))
    require_ok(p->ev, he_table_load(p->ev, &table, path));
  he_table_free(table);
  require(unlink(path) == 0, "%s is not there", path);
}

static int first_free_descriptor(void) {
  const int descriptor = dup(STDERR_FILENO);
  (void)close(descriptor);
  return descriptor;
}

void sweep(int party_kind, int scenario, fault_kind kind, long stride) {
  party p = party_new(party_kind);
  require_ok(p.ev, he_int_save(p.ev, "out.he", party_encrypt(&p, 0, "u1", 1)));
  if (scenario == LONG_TABLE_SCENARIO || party_kind == ON_SLICES) {
    /* A key keeps the parts that it expands on first use, which would pass for leaks. */
    handles first = {.given = &p};
    require_ok(first.ev, attempt(&first, scenario));
    clear_handles(&first);
    check_files(&p);
  }
  const int descriptor = first_free_descriptor();
  bool struck = true;
  for (long calls = (long)random_below(stride); struck; calls += stride) {
    handles d = {.given = &p};
    long leaked;
    fault_arm(kind, calls);
    const he_status status = attempt(&d, scenario);
    char message[1024];
    (void)snprintf(message, sizeof message, "%s", he_message(d.ev));
    clear_handles(&d);
    struck = fault_disarm(&leaked);

    const he_status expected = kind == FAULT_OF_MEMORY ? HE_ERR_MEMORY : HE_ERR_IO;
    require(status == HE_OK ? d.answer == 7 : struck && status == expected,
            "fault %ld: status %d, answer %ld: %s", calls, status, (long)d.answer, message);
    require(leaked == 0, "fault %ld leaks %ld blocks", calls, leaked);
    require(first_free_descriptor() == descriptor, "fault %ld leaves a file open", calls);
    take_kept_file(&p, message);
    check_files(&p);
  }
  party_free(&p);
}
