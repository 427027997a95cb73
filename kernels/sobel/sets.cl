/* Disjoint sets that any number of work-items may join at once.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* A node is an index into the array of parents. Links go from a root to a node
 * that precedes it in a scrambled order, so they form no cycle, and a tree's
 * depth is near the logarithm of its size whatever shape the nodes have in the
 * picture. Node 0 precedes all others, so it stays a root. */

#include "../common/lanes.cl"

#define NO_PARENT UINT_MAX

/* OpenCL C 1.2 has no atomic load or store. On a CPU, the exchanges that stand
 * in for them cost many times as much. */
INLINE uint
load_parent (global uint *parents, uint node)
{
#if defined(__x86_64__) || defined(__aarch64__)
  return __atomic_load_n (parents + node, __ATOMIC_RELAXED);
#else
  return atomic_or (parents + node, 0);
#endif
}

INLINE void
store_parent (global uint *parents, uint node, uint parent)
{
#if defined(__x86_64__) || defined(__aarch64__)
  __atomic_store_n (parents + node, parent, __ATOMIC_RELAXED);
#else
  atomic_xchg (parents + node, parent);
#endif
}

/* Each step can be undone, so no two nodes get the same place. */
INLINE uint
place_in_order (uint node)
{
  node *= 0x9e3779b1u;
  return (node ^ node >> 15) * 0x85ebca6bu;
}

/* Points the nodes on the way to their grandparents, for the next search. */
INLINE uint
find_root (global uint *parents, uint node)
{
  uint parent = load_parent (parents, node);

  while (parent != NO_PARENT) {
    uint grandparent = load_parent (parents, parent);

    if (grandparent != NO_PARENT)
      store_parent (parents, node, grandparent);
    node = parent;
    parent = grandparent;
  }
  return node;
}

/* Returns a node of the joined set that is at or near its root. */
INLINE uint
join_sets (global uint *parents, uint a, uint b)
{
  for (;;) {
    a = find_root (parents, a);
    b = find_root (parents, b);

    uint first = place_in_order (a) < place_in_order (b) ? a : b;
    uint second = a ^ b ^ first;

    /* The exchange fails if another work-item has just linked that root. */
    if (a == b ||
        atomic_cmpxchg (parents + second, NO_PARENT, first) == NO_PARENT)
      return first;
  }
}
