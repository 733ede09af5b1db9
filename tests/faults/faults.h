/* Makes one of the library's allocations or calls on files fail. For one thread. */
#ifndef TESTS_FAULTS_FAULTS_H
#define TESTS_FAULTS_FAULTS_H

#include <stdbool.h>

typedef enum { FAULT_OF_MEMORY, FAULT_OF_FILES, FAULT_KINDS } fault_kind;

/* Lets `good_calls` of that kind through and fails the next. Starts counting blocks. */
void fault_arm(fault_kind kind, long good_calls);
/* Whether the fault came. `leaked` is how many more blocks were allocated than freed. */
bool fault_disarm(long *leaked);
/* Runs `action` once, just before the library next opens a file, as another process might. */
void fault_before_open(void (*action)(void));
/* From now on, a file that the library creates has this mode, whatever it asks for. */
void fault_force_mode(unsigned mode);
/* From now on, every call of "linkat" or of "rename" fails. */
void fault_refuse(const char *call);

#endif
