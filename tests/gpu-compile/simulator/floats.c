/* The instructions on floats. Approximate ones give the exact result here.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "sass.h"

#include <math.h>

#define SIGN 0x80000000u
#define EXPONENT 0x7f800000u

static inline void
flush_if_asked (const Instruction *in, Lanes *value)
{
  if (in->modifiers & MOD_FTZ)
    EACH_LANE (i)
      value->u[i] &= value->u[i] & EXPONENT ? G_MAXUINT32 : SIGN;
}

static inline Lanes
source (const Warp *warp, const Instruction *in, int n)
{
  const Operand *operand = &in->sources[n];
  const Lanes *from = read_plain (warp, operand);
  guint32 kept = operand->absolute ? ~SIGN : G_MAXUINT32;
  guint32 flip = operand->negated ? SIGN : 0;
  Lanes value;

  EACH_LANE (i)
    value.u[i] = (from->u[i] & kept) ^ flip;
  flush_if_asked (in, &value);
  return value;
}

static inline void
finish (Warp *warp, const Instruction *in, Lanes *value, guint32 active)
{
  flush_if_asked (in, value);
  if (in->modifiers & MOD_SAT)
    EACH_LANE (i)
      value->f[i] = value->f[i] > 0 ? MIN (value->f[i], 1) : 0;
  write_register (warp, in->result, value, active);
}

static void
add (Warp *warp, Instruction *in, guint32 active)
{
  Lanes a = source (warp, in, 0), b = source (warp, in, 1);

  EACH_LANE (i)
    a.f[i] += b.f[i];
  finish (warp, in, &a, active);
}

static void
multiply (Warp *warp, Instruction *in, guint32 active)
{
  Lanes a = source (warp, in, 0), b = source (warp, in, 1);
  float factor = (float) (8 << 3 >> (3 - in->exponent)) / 8;

  EACH_LANE (i)
    a.f[i] = a.f[i] * factor * b.f[i];
  finish (warp, in, &a, active);
}

static void
multiply_and_add (Warp *warp, Instruction *in, guint32 active)
{
  Lanes a = source (warp, in, 0), b = source (warp, in, 1);
  Lanes c = source (warp, in, 2);

  EACH_LANE (i)
    a.f[i] = fmaf (a.f[i], b.f[i], c.f[i]);
  finish (warp, in, &a, active);
}

static void
extreme (Warp *warp, Instruction *in, guint32 active)
{
  Lanes a = source (warp, in, 0), b = source (warp, in, 1);
  guint32 wants_less = read_condition (warp, in, 0);
  gboolean keeps_nan = (in->modifiers & MOD_NAN) != 0;

  EACH_LANE (i) {
    gboolean b_wins = (b.f[i] < a.f[i]) == (wants_less >> i & 1);
    gboolean a_is_nan = a.f[i] != a.f[i], b_is_nan = b.f[i] != b.f[i];

    b_wins = a_is_nan | b_is_nan ? a_is_nan ^ keeps_nan : b_wins;
    a.u[i] = b_wins ? b.u[i] : a.u[i];
  }
  finish (warp, in, &a, active);
}

static void
select_one (Warp *warp, Instruction *in, guint32 active)
{
  Lanes a = source (warp, in, 0), b = source (warp, in, 1);
  guint32 first = read_condition (warp, in, 0);

  EACH_LANE (i)
    a.u[i] = first >> i & 1 ? a.u[i] : b.u[i];
  finish (warp, in, &a, active);
}

static guint32
compare_sources (Warp *warp, Instruction *in, guint32 active)
{
  Lanes a = source (warp, in, 0), b = source (warp, in, 1);
  guint32 holds = 0;

  EACH_LANE (i) {
    int outcome = (a.f[i] < b.f[i]) * LESS | (a.f[i] == b.f[i]) * EQUAL |
        (a.f[i] > b.f[i]) * GREATER;

    holds |= (guint32) (((outcome ? outcome : UNORDERED) & in->comparison) != 0)
        << i;
  }
  return finish_comparison (warp, in, holds, active);
}

static void
compare (Warp *warp, Instruction *in, guint32 active)
{
  compare_sources (warp, in, active);
}

static void
compare_to_float (Warp *warp, Instruction *in, guint32 active)
{
  guint32 holds = compare_sources (warp, in, active);
  Lanes result;

  EACH_LANE (i)
    result.f[i] = holds >> i & 1 ? 1 : 0;
  finish (warp, in, &result, active);
}

/* Whether a division takes its long way. NVIDIA does not publish the bounds, so
 * all near the ends of the range do here, and zeros too. */
static void
check_division (Warp *warp, Instruction *in, guint32 active)
{
  Lanes a = source (warp, in, 0), b = source (warp, in, 1);
  guint32 risky = 0;

  EACH_LANE (i) {
    int above = (int) (a.u[i] >> 23 & 255) - 127;
    int below = (int) (b.u[i] >> 23 & 255) - 127;

    risky |= (guint32) (ABS (above) > 100 || ABS (below) > 100 ||
                 ABS (above - below) > 100)
        << i;
  }
  write_flag (warp, in, 0, risky, active);
}

static void
approximate (Warp *warp, Instruction *in, guint32 active)
{
  Lanes a = source (warp, in, 0);

  if (in->function == FUNCTION_RCP)
    EACH_LANE (i)
      a.f[i] = 1 / a.f[i];
  else if (in->function == FUNCTION_RSQ)
    EACH_LANE (i)
      a.f[i] = (float) (1 / sqrt ((double) a.f[i]));
  else if (in->function == FUNCTION_SQRT)
    EACH_LANE (i)
      a.f[i] = sqrtf (a.f[i]);
  else
    EACH_LANE (i)
      a.f[i] = in->function == FUNCTION_EX2 ? exp2f (a.f[i]) : log2f (a.f[i]);
  finish (warp, in, &a, active);
}

static void
from_integer (Warp *warp, Instruction *in, guint32 active)
{
  const Lanes *from = read_plain (warp, &in->sources[0]);
  int spare = 32 - 8 * in->bytes, up = spare - in->sources[0].part_shift;
  Lanes result;

  if (in->modifiers & MOD_U32)
    EACH_LANE (i)
      result.f[i] = (float) (from->u[i] << up >> spare);
  else
    EACH_LANE (i)
      result.f[i] = (float) ((gint32) (from->u[i] << up) >> spare);
  finish (warp, in, &result, active);
}

static Lanes
saturate (const Instruction *in, Lanes a)
{
  double range = ldexp (1, 8 * in->bytes);
  double least = in->modifiers & MOD_U32 ? 0 : -range / 2;

  EACH_LANE (i) {
    double whole = nearbyintf (a.f[i]);

    a.u[i] =
        whole == whole ? (gint64) CLAMP (whole, least, least + range - 1) : 0;
  }
  return a;
}

static void
to_integer (Warp *warp, Instruction *in, guint32 active)
{
  Lanes result = saturate (in, source (warp, in, 0));

  write_register (warp, in->result, &result, active);
}

/* Two bytes, below the lower half of a third source. */
static void
to_packed_bytes (Warp *warp, Instruction *in, guint32 active)
{
  Lanes low = saturate (in, source (warp, in, 0));
  Lanes high = saturate (in, source (warp, in, 1));
  const Lanes *rest = read_plain (warp, &in->sources[2]);

  EACH_LANE (i)
    low.u[i] = (low.u[i] & 255) | (high.u[i] & 255) << 8 | rest->u[i] << 16;
  write_register (warp, in->result, &low, active);
}

static void
round_to_whole (Warp *warp, Instruction *in, guint32 active)
{
  Lanes a = source (warp, in, 0);

  EACH_LANE (i)
    a.f[i] = nearbyintf (a.f[i]);
  finish (warp, in, &a, active);
}

static guint32
to_half (const Operand *operand)
{
  float size = fabsf (operand->immediate->f[0]);
  int exponent = size > 0 ? MAX (ilogbf (size), -14) : -14;

  return (operand->number & SIGN) >> 16 |
      (((exponent + 14) << 10) + (int) lrintf (ldexpf (size, 10 - exponent)));
}

/* The compiler loads constants as "0 * 0 + two halves". */
static void
load_halves (Warp *warp, Instruction *in, guint32 active)
{
  guint32 bits = to_half (&in->sources[2]) << 16 | to_half (&in->sources[3]);
  Lanes all;

  EACH_LANE (i)
    all.u[i] = bits;
  write_register (warp, in->result, &all, active);
}

const Opcode float_opcodes[] = {
  { .name = "FADD", add, FLOATS },
  { .name = "FMUL", multiply, FLOATS },
  { .name = "FFMA", multiply_and_add, FLOATS },
  { .name = "FMNMX", extreme, FLOATS },
  { .name = "FSEL", select_one, FLOATS },
  { .name = "FSETP", compare, FLOATS | NO_RESULT },
  { .name = "FSET", compare_to_float, FLOATS },
  { .name = "FCHK", check_division, FLOATS | NO_RESULT },
  { .name = "MUFU", approximate, FLOATS },
  { .name = "I2F", from_integer },
  { .name = "I2FP", from_integer },
  { .name = "F2I", to_integer, FLOATS },
  { .name = "F2IP", to_packed_bytes, FLOATS },
  { .name = "FRND", round_to_whole, FLOATS },
  { .name = "HFMA2", load_halves, FLOATS },
  { 0 },
};
