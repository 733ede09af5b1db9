#include "eval/machine.h"

#include <omp.h>

#include "base/memory.h"

/* Asking the system takes longer than a small run does, and a job may have one for each group. */
he_status he_machine_afford(he_machine *machine, double bytes) {
  if (bytes > machine->affordable_bytes)
    HE_TRY(he_memory_check(&machine->work->error, bytes, "this circuit"));
  machine->affordable_bytes = HE_MAX(machine->affordable_bytes, bytes);
  return HE_OK;
}

bool he_machine_reserve_scratch(he_machine *machine, unsigned threads) {
  const size_t before = machine->scratch_count;
  if (!he_reserve(&machine->scratch, &machine->scratch_count, threads, sizeof(void *)))
    return false;
  for (size_t i = before; i < machine->scratch_count; i++)
    machine->scratch[i] = NULL;
  return true;
}

void *he_machine_scratch(he_machine *machine) {
  void **scratch = &machine->scratch[omp_get_thread_num()];
  if (!*scratch)
    *scratch = machine->params->server->scratch_new(machine->key);
  return *scratch;
}

he_status he_machine_fail(he_machine *machine, he_status status) {
  return HE_FAIL(&machine->work->error, status, "%s",
                 status == HE_ERR_FORMAT   ? "an input holds a ciphertext that is out of range"
                 : status == HE_ERR_MEMORY ? "out of memory"
                                           : "OpenSSL could not expand a seed");
}
