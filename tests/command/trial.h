/* A small trial in two tables, and the checks on it that are slow on some presets. */
#ifndef TESTS_COMMAND_TRIAL_H
#define TESTS_COMMAND_TRIAL_H

#include "command.h"

#define RUN "he run --quiet --key k/eval.key --out r.he "
#define SHOW " && he decrypt --key k/secret.key r.he"

/* Makes keys in k/, then a.he, which hides its missing cells, and b.he, which shows them. */
void make_trial(const char *preset);
/* The dry run must give the same counts. */
void gives(const char *arguments, const char *expected);

void check_pooled_gaps(const char *preset);
void check_group_medians(const char *preset);

#endif
