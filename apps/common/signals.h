/* Ctrl-C, and requests to terminate. */
#ifndef APPS_COMMON_SIGNALS_H
#define APPS_COMMON_SIGNALS_H

#include <stdbool.h>

/* Between these two, such a signal is only noted, unless the work fails to stop within seconds. */
void app_catch_signals(void);
void app_release_signals(void);

/* From now on Ctrl-C ends the step or the read under way, and not the process. */
void app_survive_interrupts(void);
bool app_interrupted(void);
void app_forget_interrupt(void);
/* Ends the process as the interrupting signal would have, so that a calling script stops too. */
void app_end_by_signal(void);

#endif
