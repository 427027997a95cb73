/* The instructions on integers and predicates.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "sass.h"

static inline Lanes
source (const Warp *warp, const Instruction *in, int n)
{
  const Operand *operand = &in->sources[n];
  const Lanes *from = read_plain (warp, operand);
  guint32 flip = operand->negated || operand->inverted ? G_MAXUINT32 : 0;
  Lanes value;

  EACH_LANE (i)
    value.u[i] = (from->u[i] ^ flip) + operand->negated;
  return value;
}

static void
move (Warp *warp, Instruction *in, guint32 active)
{
  Lanes value = source (warp, in, 0);

  write_register (warp, in->result, &value, active);
}

static void
broadcast (Warp *warp, Instruction *in, guint32 value)
{
  Lanes all;

  EACH_LANE (i)
    all.u[i] = value;
  write_register (warp, in->result, &all, G_MAXUINT32);
}

static void
move_to_uniform (Warp *warp, Instruction *in, guint32 active)
{
  broadcast (warp, in, source (warp, in, 0).u[__builtin_ctz (active)]);
}

static void
read_special (Warp *warp, Instruction *in, guint32 active)
{
  guint across = warp->launch->items[0];
  Lanes value;

  EACH_LANE (i) {
    guint item = warp->first_item + i;
    const guint all[] = { item % across, item / across, warp->group[0],
      warp->group[1], i, (1u << i) - 1, 0 };

    value.u[i] = all[in->sources[0].number];
  }
  write_register (warp, in->result, &value, active);
}

static void
clear_pair (Warp *warp, Instruction *in, guint32 active)
{
  write_register (warp, in->result, &(Lanes){ { 0 } }, active);
  write_register (warp, in->result + 1, &(Lanes){ { 0 } }, active);
}

/* Adds terms that stand for the first n sources, with their signs and the
 * carries in, and sets the carries out. Negating 0 carries. */
static void
sum_terms (
    Warp *warp, Instruction *in, const Lanes **terms, int n, guint32 active)
{
  guint32 first = read_condition (warp, in, 0);
  guint32 second = read_condition (warp, in, 1);
  Lanes sum, carries = { { 0 } };
  guint32 once = 0, twice = 0, ones = 0;

  for (int k = 0; k < n; k++)
    ones += in->sources[k].negated;
  EACH_LANE (i)
    sum.u[i] = ones + (first >> i & 1) + (second >> i & 1);
  for (int k = 0; k < n; k++) {
    guint32 flip = -(in->sources[k].negated | in->sources[k].inverted);

    EACH_LANE (i) {
      guint32 term = terms[k]->u[i] ^ flip;

      sum.u[i] += term;
      carries.u[i] += sum.u[i] < term;
    }
  }
  write_register (warp, in->result, &sum, active);
  if (in->n_flags == 0)
    return;
  EACH_LANE (i) {
    once |= (guint32) (carries.u[i] > 0) << i;
    twice |= (guint32) (carries.u[i] > 1) << i;
  }
  write_flag (warp, in, 0, once, active);
  write_flag (warp, in, 1, twice, active);
}

static void
add_three (Warp *warp, Instruction *in, guint32 active)
{
  const Lanes *terms[] = { read_plain (warp, &in->sources[0]),
    read_plain (warp, &in->sources[1]), read_plain (warp, &in->sources[2]) };

  sum_terms (warp, in, terms, 3, active);
}

static void
shift_and_add (Warp *warp, Instruction *in, guint32 active)
{
  const Lanes *low = read_plain (warp, &in->sources[0]);
  const Lanes *high = read_plain (warp, &in->sources[2]);
  guint shift = in->sources[in->n_sources - 1].number;
  Lanes shifted;

  if (in->modifiers & MOD_SX32)
    EACH_LANE (i)
      shifted.s[i] = low->s[i] >> MIN (32 - shift, 31);
  else if (in->modifiers & MOD_HI)
    EACH_LANE (i)
      shifted.u[i] = high->u[i] << shift | low->u[i] >> 1 >> (31 - shift);
  else
    EACH_LANE (i)
      shifted.u[i] = low->u[i] << shift;
  sum_terms (warp, in,
      (const Lanes *[]){ &shifted, read_plain (warp, &in->sources[1]) }, 2,
      active);
}

static void
multiply_wide (Warp *warp, Instruction *in, guint32 active)
{
  Lanes a = source (warp, in, 0), b = source (warp, in, 1), low, high;
  const Operand *c = &in->sources[2];
  const Lanes *c_low = read_plain (warp, c);
  const Lanes *c_high = &warp->registers[c->index + 1];
  guint32 carries_in = read_condition (warp, in, 0), carries = 0;
  guint64 flip = c->negated || c->inverted ? G_MAXUINT64 : 0;
  guint32 sign = c->immediate && c_low->s[0] < 0 ? G_MAXUINT32 : 0;

  EACH_LANE (i) {
    guint64 product = in->modifiers & MOD_U32
        ? (guint64) a.u[i] * b.u[i]
        : (guint64) ((gint64) a.s[i] * b.s[i]);
    guint64 sum = product + c->negated + (carries_in >> i & 1) +
        (((guint64) (c_high->u[i] | sign) << 32 | c_low->u[i]) ^ flip);

    low.u[i] = (guint32) sum;
    high.u[i] = sum >> 32;
    carries |= (guint32) (sum < product) << i;
  }
  write_flag (warp, in, 0, carries, active);
  write_register (
      warp, in->result, in->modifiers & MOD_HI ? &high : &low, active);
  if (in->modifiers & MOD_WIDE)
    write_register (warp, in->result + 1, &high, active);
}

static void
multiply_and_add (Warp *warp, Instruction *in, guint32 active)
{
  if (in->modifiers & (MOD_WIDE | MOD_HI)) {
    multiply_wide (warp, in, active);
    return;
  }

  Lanes a = source (warp, in, 0), b = source (warp, in, 1);
  Lanes sum = source (warp, in, 2);
  guint32 carries = read_condition (warp, in, 0);

  EACH_LANE (i)
    sum.u[i] += a.u[i] * b.u[i] + (carries >> i & 1);
  write_register (warp, in->result, &sum, active);
}

static inline guint32
choose_bits (guint32 selector, guint32 ones, guint32 zeros)
{
  return (selector & ones) | (~selector & zeros);
}

static inline guint32
look_up_pair (guint table, guint32 b, guint32 c)
{
  return choose_bits (b, choose_bits (c, -(table >> 3 & 1), -(table >> 2 & 1)),
      choose_bits (c, -(table >> 1 & 1), -(table & 1)));
}

/* Any function of three bits, by its truth table. */
static inline guint32
look_up (guint table, guint32 a, guint32 b, guint32 c)
{
  return choose_bits (
      a, look_up_pair (table >> 4, b, c), look_up_pair (table, b, c));
}

static void
logic (Warp *warp, Instruction *in, guint32 active)
{
  Lanes a = source (warp, in, 0), b = source (warp, in, 1);
  Lanes c = source (warp, in, 2);
  guint32 nonzero = read_condition (warp, in, 0);

  EACH_LANE (i)
    a.u[i] = look_up (in->sources[3].number, a.u[i], b.u[i], c.u[i]);
  write_register (warp, in->result, &a, active);
  if (in->n_flags == 0)
    return;
  EACH_LANE (i)
    nonzero |= (guint32) (a.u[i] != 0) << i;
  write_flag (warp, in, 0, nonzero, active);
}

static void
predicate_logic (Warp *warp, Instruction *in, guint32 active)
{
  guint32 a = read_condition (warp, in, 0), b = read_condition (warp, in, 1);
  guint32 c = read_condition (warp, in, 2);

  for (int i = 0; i < 2; i++)
    write_flag (warp, in, i, look_up (in->sources[i].number, a, b, c), active);
}

static void
funnel_shift (Warp *warp, Instruction *in, guint32 active)
{
  Lanes low = source (warp, in, 0), by = source (warp, in, 1);
  Lanes high = source (warp, in, 2);
  guint width = 8 * in->bytes, last = in->modifiers & MOD_HI ? 32 : 0;
  guint kept = in->modifiers & MOD_WRAP ? width - 1 : G_MAXUINT32;
  guint64 all[WARP];

  EACH_LANE (i) {
    by.u[i] = MIN (by.u[i] & kept, MIN (width, 63));
    all[i] = (guint64) high.u[i] << 32 | low.u[i];
  }
  if (in->modifiers & MOD_LEFT)
    EACH_LANE (i)
      low.u[i] = all[i] << by.u[i] >> last;
  else if (in->modifiers & MOD_S32)
    EACH_LANE (i)
      low.u[i] = (gint64) all[i] >> by.u[i] >> last;
  else
    EACH_LANE (i)
      low.u[i] = all[i] >> by.u[i] >> last;
  write_register (warp, in->result, &low, active);
}

static void
permute_bytes (Warp *warp, Instruction *in, guint32 active)
{
  Lanes low = source (warp, in, 0), selectors = source (warp, in, 1);
  Lanes high = source (warp, in, 2), result = { { 0 } };

  for (int k = 0; k < 4; k++) {
    EACH_LANE (i) {
      guint32 selector = selectors.u[i] >> 4 * k;
      guint32 word = choose_bits (-(selector >> 2 & 1), high.u[i], low.u[i]);
      guint32 byte = word >> 8 * (selector & 3) & 255;

      result.u[i] |= (selector & 8 ? -(byte >> 7) & 255 : byte) << 8 * k;
    }
  }
  write_register (warp, in->result, &result, active);
}

guint32
finish_comparison (
    Warp *warp, const Instruction *in, guint32 holds, guint32 active)
{
  guint32 other = read_condition (warp, in, 0);
  guint table = in->function == FUNCTION_AND ? 8
      : in->function == FUNCTION_OR          ? 14
                                             : 6;

  write_flag (warp, in, 0, look_up_pair (table, holds, other), active);
  write_flag (warp, in, 1, look_up_pair (table, ~holds, other), active);
  return look_up_pair (table, holds, other);
}

static void
compare (Warp *warp, Instruction *in, guint32 active)
{
  Lanes a = source (warp, in, 0), b = source (warp, in, 1);
  guint32 bias = in->modifiers & MOD_U32 ? 0 : 1u << 31, less = 0, equal = 0;
  /* The upper words of 64 bits leave a tie to the lower. */
  guint32 on_tie = in->modifiers & MOD_EX
      ? read_condition (warp, in, 1)
      : -(guint32) ((in->comparison & EQUAL) != 0);

  EACH_LANE (i) {
    less |= (guint32) ((a.u[i] ^ bias) < (b.u[i] ^ bias)) << i;
    equal |= (guint32) (a.u[i] == b.u[i]) << i;
  }
  finish_comparison (warp, in,
      (in->comparison & LESS ? less : 0) | (on_tie & equal) |
          (in->comparison & GREATER ? ~(less | equal) : 0),
      active);
}

static void
select_one (Warp *warp, Instruction *in, guint32 active)
{
  Lanes a = source (warp, in, 0), b = source (warp, in, 1);
  guint32 first = read_condition (warp, in, 0);

  EACH_LANE (i)
    a.u[i] = choose_bits (-(first >> i & 1), a.u[i], b.u[i]);
  write_register (warp, in->result, &a, active);
}

/* Words or, with MOD_PAIRS, each of their halves. */
static Lanes
add_parts (const Instruction *in, Lanes a, Lanes b)
{
  guint32 low = in->modifiers & MOD_PAIRS ? 0xffff : G_MAXUINT32;

  EACH_LANE (i)
    a.u[i] = ((a.u[i] + b.u[i]) & low) | ((a.u[i] & ~low) + (b.u[i] & ~low));
  return a;
}

/* The lesser in the lanes of wants_less, and the greater in the others. */
static Lanes
extreme_parts (const Instruction *in, Lanes a, Lanes b, guint32 wants_less)
{
  gboolean pairs = (in->modifiers & MOD_PAIRS) != 0;
  guint32 low = pairs ? 0xffff : G_MAXUINT32;
  guint32 bias = in->modifiers & MOD_U32 ? 0 : pairs ? 0x80008000 : 1u << 31;

  EACH_LANE (i) {
    guint32 x = a.u[i] ^ bias, y = b.u[i] ^ bias;
    guint32 least = MIN (x & low, y & low) | MIN (x & ~low, y & ~low);

    a.u[i] = choose_bits (-(wants_less >> i & 1), least, x ^ y ^ least) ^ bias;
  }
  return a;
}

static void
finish_extreme (Warp *warp, Instruction *in, Lanes a, int first, guint32 active)
{
  for (int k = first; k < in->n_sources; k++)
    a = extreme_parts (
        in, a, source (warp, in, k), read_condition (warp, in, 0));
  if (in->modifiers & MOD_RELU)
    a = extreme_parts (in, a, (Lanes){ { 0 } }, 0);
  write_register (warp, in->result, &a, active);
}

static void
extreme (Warp *warp, Instruction *in, guint32 active)
{
  finish_extreme (warp, in, source (warp, in, 0), 1, active);
}

static void
add_then_extreme (Warp *warp, Instruction *in, guint32 active)
{
  finish_extreme (warp, in,
      add_parts (in, source (warp, in, 0), source (warp, in, 1)), 2, active);
}

static void
absolute (Warp *warp, Instruction *in, guint32 active)
{
  Lanes a = source (warp, in, 0);

  EACH_LANE (i)
    a.u[i] = a.s[i] < 0 ? -a.u[i] : a.u[i];
  write_register (warp, in->result, &a, active);
}

static void
count_bits (Warp *warp, Instruction *in, guint32 active)
{
  Lanes a = source (warp, in, 0);

  EACH_LANE (i)
    a.u[i] = __builtin_popcount (a.u[i]);
  write_register (warp, in->result, &a, active);
}

static void
find_leading_one (Warp *warp, Instruction *in, guint32 active)
{
  Lanes a = source (warp, in, 0);

  EACH_LANE (i) {
    guint32 bits = in->modifiers & MOD_U32 || a.s[i] >= 0 ? a.u[i] : ~a.u[i];

    a.s[i] =
        bits ? __builtin_clz (bits) ^ (in->modifiers & MOD_SH ? 0 : 31) : -1;
  }
  write_register (warp, in->result, &a, active);
}

static void
reverse_bits (Warp *warp, Instruction *in, guint32 active)
{
  Lanes a = source (warp, in, 0), result = { { 0 } };

  for (int k = 0; k < 32; k++)
    EACH_LANE (i)
      result.u[i] |= (a.u[i] >> k & 1) << (31 - k);
  write_register (warp, in->result, &result, active);
}

static inline guint32
low_bits (guint32 count)
{
  return count >= 32 ? G_MAXUINT32 : (1u << count) - 1;
}

static void
extend (Warp *warp, Instruction *in, guint32 active)
{
  Lanes a = source (warp, in, 0), width = source (warp, in, 1);

  EACH_LANE (i) {
    guint32 kept = low_bits (width.u[i]);
    guint32 sign = in->modifiers & MOD_U32 ? 0 : kept ^ kept >> 1;

    a.u[i] = ((a.u[i] & kept) ^ sign) - sign;
  }
  write_register (warp, in->result, &a, active);
}

static void
make_mask (Warp *warp, Instruction *in, guint32 active)
{
  Lanes a = source (warp, in, 0), width = source (warp, in, 1);

  EACH_LANE (i)
    a.u[i] = a.u[i] >= 32 ? 0 : low_bits (width.u[i]) << a.u[i];
  write_register (warp, in->result, &a, active);
}

static int
first_predicate (const Instruction *in)
{
  return in->is_uniform ? FIRST_UNIFORM_PREDICATE : 0;
}

static void
pack_predicates (Warp *warp, Instruction *in, guint32 active)
{
  guint32 wanted = in->sources[2].number;
  Lanes a = source (warp, in, 1);

  EACH_SET_LANE (k, wanted)
    EACH_LANE (i)
      a.u[i] = (a.u[i] & ~(1u << k)) |
          (warp->predicates[first_predicate (in) + k] >> i & 1) << k;
  write_register (warp, in->result, &a, active);
}

static void
unpack_predicates (Warp *warp, Instruction *in, guint32 active)
{
  Lanes a = source (warp, in, 1);

  EACH_SET_LANE (k, in->n_sources > 2 ? in->sources[2].number & 127 : 127) {
    guint32 bits = 0;

    EACH_LANE (i)
      bits |= (a.u[i] >> (in->sources[1].part_shift + k) & 1) << i;
    write_predicate (warp, first_predicate (in) + (int) k, bits, active);
  }
}

/* The compiler uses these three to make one atomic operation of a warp's. */

static void
vote (Warp *warp, Instruction *in, guint32 active)
{
  guint32 ballot = read_predicate (warp, in->flags[1]) & active;
  gboolean carried =
      in->function == FUNCTION_ALL ? ballot == active : ballot != 0;
  Lanes all;

  EACH_LANE (i)
    all.u[i] = ballot;
  write_register (warp, in->result, &all,
      in->result >= FIRST_UNIFORM ? G_MAXUINT32 : active);
  write_flag (warp, in, 0, -carried, active);
}

static void
shuffle (Warp *warp, Instruction *in, guint32 active)
{
  Lanes values = source (warp, in, 0), lanes = source (warp, in, 1);

  EACH_LANE (i)
    lanes.u[i] = values.u[lanes.u[i] % WARP];
  write_register (warp, in->result, &lanes, active);
}

guint32
combine (const Instruction *in, guint32 a, guint32 b)
{
  guint32 bias = in->modifiers & MOD_S32 ? 1u << 31 : 0;

  switch (in->function) {
    case FUNCTION_ADD:
      return a + b;
    case FUNCTION_MIN:
      return MIN (a ^ bias, b ^ bias) ^ bias;
    case FUNCTION_MAX:
      return MAX (a ^ bias, b ^ bias) ^ bias;
    case FUNCTION_OR:
      return a | b;
    case FUNCTION_XOR:
      return a ^ b;
    case FUNCTION_EXCH:
      return b;
    default:
      return a & b;
  }
}

static void
reduce (Warp *warp, Instruction *in, guint32 active)
{
  Lanes a = source (warp, in, 0);
  guint32 total = a.u[__builtin_ctz (active)];

  EACH_SET_LANE (i, active & (active - 1))
    total = combine (in, total, a.u[i]);
  broadcast (warp, in, total);
}

static void
add (Warp *warp, Instruction *in, guint32 active)
{
  Lanes sum = add_parts (in, source (warp, in, 0), source (warp, in, 1));

  write_register (warp, in->result, &sum, active);
}

const Opcode integer_opcodes[] = {
  { .name = "MOV", move },
  { .name = "R2UR", move_to_uniform },
  { .name = "S2R", read_special },
  { .name = "S2UR", read_special },
  { .name = "CS2R", clear_pair },
  { .name = "IADD3", add_three },
  { .name = "VIADD", add },
  { .name = "LEA", shift_and_add },
  { .name = "IMAD", multiply_and_add },
  { .name = "LOP3", logic },
  { .name = "PLOP3", predicate_logic, NO_RESULT },
  { .name = "SHF", funnel_shift },
  { .name = "PRMT", permute_bytes },
  { .name = "ISETP", compare, NO_RESULT },
  { .name = "SEL", select_one },
  { .name = "VIMNMX", extreme },
  { .name = "VIMNMX3", extreme },
  { .name = "VIADDMNMX", add_then_extreme },
  { .name = "IABS", absolute },
  { .name = "POPC", count_bits },
  { .name = "FLO", find_leading_one },
  { .name = "BREV", reverse_bits },
  { .name = "SGXT", extend },
  { .name = "BMSK", make_mask },
  { .name = "P2R", pack_predicates },
  { .name = "P2UR", pack_predicates },
  { .name = "R2UP", unpack_predicates, NO_RESULT },
  { .name = "R2P", unpack_predicates, NO_RESULT },
  { .name = "VOTE", vote },
  { .name = "VOTEU", vote },
  { .name = "SHFL", shuffle },
  { .name = "REDUX", reduce },
  { 0 },
};
