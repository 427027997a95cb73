/* Joins the runs within a strip, which one work-item has to itself.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* On noise, a CPU's time goes into branches that it cannot predict. So a run
 * takes the set of the first one that it touches above, with no test and no
 * search, and only its further contacts are joins. */

#include "nodes.cl"

/* Returns the first pixel of each further run that is touched above. */
INLINE uint
inherit_sets (global uint *parents, int at, int words, uint here, uint above)
{
  uint node = first_node (at), forks = 0;

  for (uint rest = here; rest; node++) {
    uint run = lowest_run (rest);
    uint touched = run_starts (widen (run) & above);
    uint first = node_of_bit (at - words, above, lowest_bit (touched));

    /* With none above, it reads this back. A condition would be a branch. */
    store_parent (parents, node, node);
    store_parent (parents, node,
        load_parent (parents, node ^ ((node ^ first) & -(touched != 0))));
    forks |= touched & (touched - 1);
    rest ^= run;
  }
  return forks;
}

INLINE void
join_own_word (global uint *parents, int at, int words, Words here, Words above,
    uint seeded)
{
  const uint last_bit = 1u << (WORD - 1);
  uint forks = inherit_sets (parents, at, words, here.middle, above.middle);

  for (; forks; forks &= forks - 1)
    join_own_sets (parents, node_of_bit (at, here.middle, lowest_bit (forks)),
        node_of_bit (at - words, above.middle, lowest_bit (forks)));
  for (uint rest = run_starts (seeded & here.middle); rest; rest &= rest - 1)
    join_own_sets (
        parents, node_of_bit (at, here.middle, lowest_bit (rest)), EDGE_NODE);

  if (here.middle & (here.left | above.left) >> (WORD - 1))
    join_own_sets (parents, first_node (at),
        here.left & last_bit
            ? node_of_bit (at - 1, here.left, last_bit)
            : node_of_bit (at - words - 1, above.left, last_bit));
  if (here.middle >> (WORD - 1) & above.right)
    join_own_sets (parents, node_of_bit (at, here.middle, last_bit),
        first_node (at - words + 1));
}

INLINE void
join_strip (global uint *parents, global const uint *weak,
    global const uint *edges, int words, int height, Range strip)
{
  store_parent (parents, EDGE_NODE, EDGE_NODE);
  for (int y = strip.first; y < strip.end; y++)
    for (int word = 0; word < words; word++)
      if (weak[y * words + word])
        join_own_word (parents, y * words + word, words,
            read_three_words (weak, words, word, y),
            y > strip.first ? read_three_words (weak, words, word, y - 1)
                            : (Words){ 0, 0, 0 },
            find_touching (edges, words, height, word, y));
}
