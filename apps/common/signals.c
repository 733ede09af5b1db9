#include "common/signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <unistd.h>

enum { GRACE_SECONDS = 2 };
static const int STOP_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};
enum { STOP_SIGNAL_COUNT = sizeof STOP_SIGNALS / sizeof *STOP_SIGNALS };

/* Signals belong to the process, so these cannot live in the context. */
static atomic_int caught_signal;
static atomic_bool survives_interrupt;
static struct sigaction former_actions[STOP_SIGNAL_COUNT];

bool app_interrupted(void) {
  return caught_signal != 0;
}

void app_forget_interrupt(void) {
  if (caught_signal == SIGINT)
    caught_signal = 0;
}

void app_end_by_signal(void) {
  const int number = caught_signal;
  if (number) {
    (void)signal(number, SIG_DFL);
    (void)raise(number);
  }
}

static void on_alarm(int number) {
  (void)number;
  app_end_by_signal();
}

/* A call that does not come back within the grace is ended with the process. */
static void on_stop_signal(int number) {
  const bool first = atomic_exchange(&caught_signal, number) == 0;
  if (first && !(survives_interrupt && number == SIGINT))
    (void)alarm(GRACE_SECONDS);
}

void app_survive_interrupts(void) {
  const struct sigaction stop = {.sa_handler = on_stop_signal};
  survives_interrupt = true;
  (void)sigaction(SIGINT, &stop, NULL);
}

void app_catch_signals(void) {
  const struct sigaction stop = {.sa_handler = on_stop_signal, .sa_flags = SA_RESTART};
  const struct sigaction deadline = {.sa_handler = on_alarm};
  (void)sigaction(SIGALRM, &deadline, NULL);
  for (size_t i = 0; i < STOP_SIGNAL_COUNT; i++) {
    (void)sigaction(STOP_SIGNALS[i], NULL, &former_actions[i]);
    if (former_actions[i].sa_handler != SIG_IGN) /* as under nohup */
      (void)sigaction(STOP_SIGNALS[i], &stop, NULL);
  }
}

void app_release_signals(void) {
  for (size_t i = 0; i < STOP_SIGNAL_COUNT; i++)
    (void)sigaction(STOP_SIGNALS[i], &former_actions[i], NULL);
}
