/* Disjoint sets that any number of work-items may join at once.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* A node is an index into the array of parents, and a root is its own parent.
 * Links go from a root to one that precedes it in a scrambled order, so they
 * form no cycle, and a tree's depth is near the logarithm of its size whatever
 * shape the nodes have in the picture. Node 0 is first, so it stays a root. */

#include "../common/lanes.cl"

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

  for (;;) {
    uint grandparent = load_parent (parents, parent);

    if (grandparent == parent)
      return parent;
    store_parent (parents, node, grandparent);
    node = parent;
    parent = grandparent;
  }
}

/* Most nodes are within two steps of their root. From one step up, a CPU can
 * predict where the search ends. */
INLINE uint
find_parents_root (global uint *parents, uint node)
{
  return find_root (parents, load_parent (parents, node));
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
    if (a == b || atomic_cmpxchg (parents + second, second, first) == second)
      return first;
  }
}

/* For sets that no other work-item touches, except that of node 0. Its order is
 * not that of join_sets (), so the two must not share a launch. */
INLINE void
join_own_sets (global uint *parents, uint a, uint b)
{
  a = find_parents_root (parents, a);
  b = find_parents_root (parents, b);
  store_parent (parents, GREATER (a, b), LESSER (a, b));
}
