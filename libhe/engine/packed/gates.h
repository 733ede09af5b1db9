/* The gates on slices that need nothing of the lattice engine, and the costs of all. */
#ifndef HE_ENGINE_PACKED_GATES_H
#define HE_ENGINE_PACKED_GATES_H

#include "engine/packed/product.h"
#include "engine/slice_server.h"

/* As he_slice_server's. */
unsigned he_bfv_gate_rows(const he_slice_form *form);
double he_bfv_gate_cost(const he_slice_form *form);
he_status he_bfv_time_unit(double *seconds, he_work *work);
/* Of one slot. A bit of a total takes less. */
double he_bfv_hand_over_cost(void);

/* Each switch to the lattice key serves this many bits of a total. */
enum { HE_BFV_BITS_PER_SWITCH = 4 };

/* Any gate but HE_SLICE_TOTAL. Only HE_SLICE_RELINEARISE reads the key. */
he_status he_bfv_run(const he_bfv_ring *ring, const he_bfv_relinearisation_key *key,
                     he_bfv_row scratch[2], const he_slice_call *calls, size_t count);

#endif
