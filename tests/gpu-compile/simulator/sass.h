/* NVIDIA's sm_90 machine code, and the warp of 32 work-items that runs it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include <glib.h>

#define WARP 32
#define EACH_LANE(i) \
  for (int i = 0; (i) < WARP; (i)++) /* NOLINT: it declares i. */
#define EACH_SET_LANE(i, mask) \
  for (guint32 rest = (mask), i; rest && ((i) = __builtin_ctz (rest), TRUE); \
       rest &= rest - 1)

typedef union {
  guint32 u[WARP];
  gint32 s[WARP];
  float f[WARP];
} Lanes;

/* Uniform registers and predicates follow the others, and are kept for every
 * lane. So an instruction and its uniform twin share their code. */
enum {
  FIRST_UNIFORM = 256,
  ZERO_REGISTER = 320,
  N_REGISTERS = ZERO_REGISTER + 4,
  FIRST_UNIFORM_PREDICATE = 8,
  TRUE_PREDICATE = 16,
  N_BANKS = 4,
};

typedef struct {
  int index;
  guint32 flip; /* all ones for "!" */
} Predicate;

typedef struct {
  int index; /* of a register; of an address's register */
  int uniform; /* an address's uniform register */
  int bank; /* of constants, or -1 */
  guint32 number; /* an immediate, an offset, a barrier or a special register */
  Lanes *immediate;
  gboolean negated, inverted, absolute, is_64_bit;
  int part_shift; /* of the byte or half that is meant */
} Operand;

typedef enum {
  SPECIAL_ITEM_X,
  SPECIAL_ITEM_Y,
  SPECIAL_GROUP_X,
  SPECIAL_GROUP_Y,
  SPECIAL_LANE,
  SPECIAL_LANES_BELOW,
  SPECIAL_ZERO,
} Special;

/* What follows the dots of a mnemonic. */
typedef enum {
  MOD_U32 = 1 << 0,
  MOD_S32 = 1 << 1,
  MOD_X = 1 << 2,
  MOD_HI = 1 << 3,
  MOD_WIDE = 1 << 4,
  MOD_SX32 = 1 << 5,
  MOD_LEFT = 1 << 6,
  MOD_WRAP = 1 << 7,
  MOD_EX = 1 << 8,
  MOD_FTZ = 1 << 9,
  MOD_SAT = 1 << 10,
  MOD_PAIRS = 1 << 11,
  MOD_SIGNED = 1 << 12,
  MOD_RELU = 1 << 13,
  MOD_SH = 1 << 14,
  MOD_NAN = 1 << 15,
} Modifiers;

/* A comparison is the set of outcomes for which it holds. */
enum {
  LESS = 1,
  EQUAL = 2,
  GREATER = 4,
  UNORDERED = 8,
};

typedef enum {
  FUNCTION_NONE,
  FUNCTION_AND,
  FUNCTION_OR,
  FUNCTION_XOR,
  FUNCTION_ADD,
  FUNCTION_INC,
  FUNCTION_MIN,
  FUNCTION_MAX,
  FUNCTION_EXCH,
  FUNCTION_CAS,
  FUNCTION_RCP,
  FUNCTION_RSQ,
  FUNCTION_SQRT,
  FUNCTION_EX2,
  FUNCTION_LG2,
  FUNCTION_ANY,
  FUNCTION_ALL,
} Function;

typedef enum {
  FLOW_NEXT,
  FLOW_BRANCH,
  FLOW_BRANCH_TO_REGISTER,
  FLOW_EXIT,
  FLOW_PLAN_MEETING,
  FLOW_MEET,
  FLOW_SKIP_MEETING,
  FLOW_BARRIER,
} Flow;

typedef struct Instruction Instruction;
typedef struct Warp Warp;
/* Runs an instruction for the lanes in active. */
typedef void Execute (Warp *warp, Instruction *instruction, guint32 active);

typedef struct {
  const char *name;
  Execute *execute;
  enum {
    NO_RESULT = 1,
    FLOATS = 2,
  } traits;
  Flow flow;
} Opcode;

/* Each ends with a NULL name. */
extern const Opcode integer_opcodes[], float_opcodes[], memory_opcodes[],
    flow_opcodes[];

struct Instruction {
  const Opcode *opcode; /* NULL if it, or one of its parts, is unknown */
  Predicate guard;
  gboolean is_uniform;
  Modifiers modifiers;
  Function function;
  int bytes;
  int comparison;
  int rounding; /* as in fenv.h */
  int exponent; /* FMUL's extra factor is 2 to this power */
  int result;
  int n_sources, n_flags, n_conditions;
  Operand sources[4];
  Predicate flags[2]; /* the predicates that it writes */
  Predicate conditions[3];
  char *text;

  /* Of the last launch, in work-items. */
  guint64 runs, narrow, scattered;
};

typedef struct {
  GArray *instructions;
  GArray *parameter_offsets;
  gsize local_bytes;
  GByteArray *banks[N_BANKS]; /* of constants; the first has the arguments */
} Listing;

/* Reads what compilers.py wrote. */
Listing *listing_read (const char *path);
void listing_free (Listing *listing);

typedef struct {
  guint8 *data;
  gsize size;
} Memory;

/* The buffer of argument i is at the address (i + 1) << BUFFER_SHIFT. */
#define BUFFER_SHIFT 36
#define MAX_ARGUMENTS 40
#define FIRST_PARAMETER 0x210
#define STACK_BYTES 8192
#define LOCAL_BYTES (48 << 10)

typedef struct {
  Listing *listing;
  Memory buffers[MAX_ARGUMENTS];
  gsize local_sizes[MAX_ARGUMENTS]; /* of the arguments that are local memory */
  guint groups[2];
  guint items[2];

  /* The results. Bytes are those of global memory. */
  gsize local_bytes;
  guint64 item_instructions, warp_instructions;
  guint64 longest_item, longest_warp;
  guint64 loads, loaded_bytes;
} Launch;

void launch_run (Launch *launch);

struct Warp {
  Lanes registers[N_REGISTERS];
  guint32 predicates[TRUE_PREDICATE + 1];
  Launch *launch;
  Memory local_memory;
  guint8 *stacks;
  guint group[2];
  guint first_item;
};

static inline guint32
read_predicate (const Warp *warp, Predicate predicate)
{
  return warp->predicates[predicate.index] ^ predicate.flip;
}

static inline guint32
read_condition (const Warp *warp, const Instruction *instruction, int i)
{
  return i < instruction->n_conditions
      ? read_predicate (warp, instruction->conditions[i])
      : 0;
}

static inline void
write_predicate (Warp *warp, int index, guint32 bits, guint32 active)
{
  if (index != TRUE_PREDICATE)
    warp->predicates[index] ^= (warp->predicates[index] ^ bits) & active;
}

static inline void
write_flag (Warp *warp, const Instruction *instruction, int i, guint32 bits,
    guint32 active)
{
  if (i < instruction->n_flags)
    write_predicate (warp, instruction->flags[i].index, bits, active);
}

/* Without its sign or other modifiers. */
static inline const Lanes *
read_plain (const Warp *warp, const Operand *operand)
{
  return operand->immediate ? operand->immediate
                            : &warp->registers[operand->index];
}

static inline void
write_register (Warp *warp, int index, const Lanes *value, guint32 active)
{
  Lanes *restrict to = &warp->registers[index];

  if (index >= ZERO_REGISTER)
    return;
  if (active == G_MAXUINT32) {
    EACH_LANE (i)
      to->u[i] = value->u[i];
    return;
  }
  EACH_LANE (i)
    to->u[i] ^= (to->u[i] ^ value->u[i]) & -(active >> i & 1);
}

/* Sets the flags of ISETP or FSETP from its comparison, and returns the first.
 */
guint32 finish_comparison (
    Warp *warp, const Instruction *instruction, guint32 holds, guint32 active);
/* What an atomic operation or a reduction makes of two values. */
guint32 combine (const Instruction *instruction, guint32 a, guint32 b);
