/* What ranks say to each other. Rank 0 first tells each worker whether the job is sound. Then the
 * worker sends a report, waits for an order, and only then sends the bytes that it reported, so
 * that both are awake for the transfer. MPI's own waits spin, so the long ones here sleep. */
#ifndef APPS_MPI_MESSAGES_H
#define APPS_MPI_MESSAGES_H

#include "common/report.h"

enum { COORDINATOR = 0 };

/* An order is a chunk to compute, or one of these. */
#define ORDER_NEXT_PASS (UINT64_MAX - 2) /* send the bytes; a size and a pass's start follow */
#define ORDER_WAIT (UINT64_MAX - 1)      /* send the bytes; another order will follow */
#define ORDER_STOP UINT64_MAX

typedef struct {
  uint64_t bytes; /* of the chunk last ordered; 0 in the first report, which says "ready" */
  app_counts counts;
} worker_report;

void send_order(int rank, uint64_t order);
uint64_t await_order(void);
void send_report(const worker_report *report);
/* False if none has come. */
bool poll_report(worker_report *report, int *rank);
void send_bytes(const void *bytes, size_t size, int rank);
void receive_bytes(void *bytes, size_t size, int rank);
void sleep_between_polls(void);

#endif
