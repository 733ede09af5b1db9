#include "messages.h"

#include <mpi.h>
#include <time.h>

/* A failed MPI call ends the whole job by itself, so none is checked here. */

enum { TAG_ORDER, TAG_REPORT, TAG_BYTES };
enum { PIECE_BYTES = 1 << 30, SLEEP_NANOSECONDS = 500000 };

void sleep_between_polls(void) {
  (void)nanosleep(&(struct timespec){.tv_nsec = SLEEP_NANOSECONDS}, NULL);
}

/* A probe that finds nothing may still have drawn a message in, so it looks twice. */
static bool has_come(int source, int tag, MPI_Status *status) {
  int found = 0;
  for (int look = 0; look < 2 && !found; look++)
    MPI_Iprobe(source, tag, MPI_COMM_WORLD, &found, status);
  return found;
}

void send_order(int rank, uint64_t order) {
  MPI_Send(&order, 1, MPI_UINT64_T, rank, TAG_ORDER, MPI_COMM_WORLD);
}

uint64_t await_order(void) {
  uint64_t order = ORDER_STOP;
  while (!has_come(COORDINATOR, TAG_ORDER, MPI_STATUS_IGNORE))
    sleep_between_polls();
  MPI_Recv(&order, 1, MPI_UINT64_T, COORDINATOR, TAG_ORDER, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return order;
}

void send_report(const worker_report *report) {
  MPI_Send(report, sizeof *report, MPI_BYTE, COORDINATOR, TAG_REPORT, MPI_COMM_WORLD);
}

bool poll_report(worker_report *report, int *rank) {
  MPI_Status status;
  if (!has_come(MPI_ANY_SOURCE, TAG_REPORT, &status))
    return false;
  *rank = status.MPI_SOURCE;
  MPI_Recv(report, sizeof *report, MPI_BYTE, *rank, TAG_REPORT, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return true;
}

static int piece_bytes(size_t left) {
  return left < PIECE_BYTES ? (int)left : PIECE_BYTES;
}

void send_bytes(const void *bytes, size_t size, int rank) {
  for (size_t at = 0; at < size; at += PIECE_BYTES)
    MPI_Send((const char *)bytes + at, piece_bytes(size - at), MPI_BYTE, rank, TAG_BYTES,
             MPI_COMM_WORLD);
}

void receive_bytes(void *bytes, size_t size, int rank) {
  for (size_t at = 0; at < size; at += PIECE_BYTES)
    MPI_Recv((char *)bytes + at, piece_bytes(size - at), MPI_BYTE, rank, TAG_BYTES, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
}
