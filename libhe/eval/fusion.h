/* Finds where one HE_GATE_FLIPPED_ADDER can do the work of two gates. */
#ifndef HE_EVAL_FUSION_H
#define HE_EVAL_FUSION_H

#include "circuit/netlist.h"

/* Fuses each half adder with the XOR just after it, if only that reads the carry and a product
 * reads the XOR. The XOR's node becomes a constant that nothing reads. */
he_status he_netlist_fuse(he_netlist *netlist, he_error *error);

#endif
