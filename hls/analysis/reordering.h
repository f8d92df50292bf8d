// Whether the iterations of loops may run in another order without changing what memory holds.
#pragma once

#include "analysis/linear.h"

// Whether iterations of a loop that are less than `distance` apart may go through the blocks and
// the inner loops of its body side by side, as jamming and interchange make them.
bool iterations_may_interleave(Linearity *linearity, const Loop *loop, uint64_t distance);

// Whether iteration i + `lead` of one loop may run just before iteration i of a later loop. Both
// have bounds, and the same parent.
bool loops_may_fuse(Linearity *linearity, const Loop *first, const Loop *second, int64_t lead);

// Whether an access outside a loop may move to its other side.
bool access_may_cross(Linearity *linearity, NodeId access, const Loop *loop,
                      const NodeVector *accesses_of_loop);
