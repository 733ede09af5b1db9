/* A long step. After a second, a terminal shows its bar and the time left. Ctrl-C or a request to
 * terminate makes the library call fail as cancelled, so that it cleans up; app_check then gives
 * APP_INTERRUPTED. Outside a step those signals end the process at once. */
#ifndef APPS_COMMON_PROGRESS_H
#define APPS_COMMON_PROGRESS_H

#include "common/app.h"
#include "common/signals.h"

/* The bar follows the library call that comes next. Either ends the step before it. */
void app_step_begin(app_context *app, const char *label);
/* The bar follows app_step_advance. */
void app_step_begin_by_hand(app_context *app, const char *label);
/* `done` goes from 0 to 1. False once the user has asked to stop. */
bool app_step_advance(app_context *app, double done);

#endif
