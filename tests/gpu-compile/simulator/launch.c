/* Runs a kernel's machine code for every work-item, and counts what they do.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "sass.h"

#include <fenv.h>
#include <string.h>

#define INSTRUCTION_BYTES 16
#define N_MEETINGS 16
/* Where the first bank of constants has them. */
#define ITEMS_WORD 0
#define GROUPS_WORD 3
#define STACK_WORD 10
/* The compiler leaves this much to the driver. */
#define RESERVED_LOCAL_BYTES 1024

const Opcode flow_opcodes[] = {
  { "BRA", NULL, NO_RESULT, FLOW_BRANCH },
  { "CALL", NULL, NO_RESULT, FLOW_BRANCH },
  { "BRX", NULL, NO_RESULT, FLOW_BRANCH_TO_REGISTER },
  { "RET", NULL, NO_RESULT, FLOW_BRANCH_TO_REGISTER },
  { "EXIT", NULL, NO_RESULT, FLOW_EXIT },
  { "BSSY", NULL, NO_RESULT, FLOW_PLAN_MEETING },
  { "BSYNC", NULL, NO_RESULT, FLOW_MEET },
  { "BREAK", NULL, NO_RESULT, FLOW_SKIP_MEETING },
  { "BAR", NULL, NO_RESULT, FLOW_BARRIER },
  { "WARPSYNC", NULL, NO_RESULT, FLOW_NEXT },
  { "NOP", NULL, NO_RESULT, FLOW_NEXT },
  { "YIELD", NULL, NO_RESULT, FLOW_NEXT },
  { "MEMBAR", NULL, NO_RESULT, FLOW_NEXT },
  { "ERRBAR", NULL, NO_RESULT, FLOW_NEXT },
  { "CGAERRBAR", NULL, NO_RESULT, FLOW_NEXT },
  { "CCTL", NULL, NO_RESULT, FLOW_NEXT },
  { 0 },
};

/* Lanes that a branch has parted run in turn, until they meet where the
 * compiler has planned it. */
typedef struct {
  Warp warp;
  guint next[WARP];
  guint32 alive, at_barrier;
  /* By each lane, since both sides of a branch may plan the same meeting. */
  guint32 expected[N_MEETINGS][WARP];
  guint32 arrived[N_MEETINGS];
  guint64 item_instructions[WARP], instructions;
} Runner;

static void
send (Runner *runner, guint32 lanes, guint next)
{
  EACH_LANE (i)
    runner->next[i] = lanes >> i & 1 ? next : runner->next[i];
}

static void
execute (Warp *warp, Instruction *in, guint32 active)
{
  if (in->rounding != FE_TONEAREST)
    fesetround (in->rounding);
  in->opcode->execute (warp, in, in->is_uniform ? G_MAXUINT32 : active);
  if (in->rounding != FE_TONEAREST)
    fesetround (FE_TONEAREST);
}

/* For the lanes that take it. Returns whether some lanes have stopped or moved.
 */
static gboolean
steer (Runner *runner, const Instruction *in, guint32 taken)
{
  guint32 number = in->sources[0].number;

  switch (in->opcode->flow) {
    case FLOW_BRANCH:
      send (runner, taken, number / INSTRUCTION_BYTES);
      return TRUE;
    case FLOW_BRANCH_TO_REGISTER:
      EACH_SET_LANE (i, taken)
        runner->next[i] = read_plain (&runner->warp, &in->sources[0])->u[i] /
            INSTRUCTION_BYTES;
      return TRUE;
    case FLOW_EXIT:
      runner->alive &= ~taken;
      return TRUE;
    case FLOW_PLAN_MEETING:
      EACH_SET_LANE (i, taken)
        runner->expected[number][i] = taken;
      return FALSE;
    case FLOW_MEET:
      runner->arrived[number] |= taken;
      return TRUE;
    case FLOW_SKIP_MEETING:
      EACH_LANE (i)
        runner->expected[number][i] &= ~taken;
      return FALSE;
    case FLOW_BARRIER:
      runner->at_barrier |= taken;
      return TRUE;
    default:
      return FALSE;
  }
}

static void
run_together (Runner *runner, guint32 lanes, guint next)
{
  Warp *warp = &runner->warp;
  GArray *instructions = warp->launch->listing->instructions;
  guint size = __builtin_popcount (lanes), first = next;

  for (gboolean parted = FALSE; !parted;) {
    Instruction *in = &g_array_index (instructions, Instruction, next++);
    guint32 active = lanes & read_predicate (warp, in->guard);

    if (!in->opcode)
      g_error ("The simulator does not know \"%s\"", in->text);
    in->runs += size;
    if (in->opcode->execute) {
      if (active)
        execute (warp, in, active);
      continue;
    }
    if (in->n_conditions > 0)
      active &= read_condition (warp, in, 0);
    if (active) {
      send (runner, lanes, next);
      parted = steer (runner, in, active);
    }
  }

  runner->instructions += next - first;
  EACH_LANE (i)
    runner->item_instructions[i] += lanes >> i & 1 ? next - first : 0;
}

/* Lets those go whose meeting is complete, and returns the others. */
static guint32
keep_waiting (Runner *runner, int meeting)
{
  guint32 arrived = runner->arrived[meeting];

  EACH_SET_LANE (i, arrived)
    if (!(runner->expected[meeting][i] & runner->alive & ~arrived))
      runner->arrived[meeting] &= ~(1U << i);
  return runner->arrived[meeting];
}

static void
run_to_barrier (Runner *runner)
{
  for (runner->at_barrier = 0;;) {
    guint32 ready = runner->alive & ~runner->at_barrier, together = 0;
    guint next = G_MAXUINT;

    for (int i = 0; i < N_MEETINGS; i++)
      ready &= ~keep_waiting (runner, i);
    if (!ready)
      break;
    EACH_LANE (i)
      next = MIN (next, runner->next[i] | ((ready >> i & 1) - 1));
    EACH_LANE (i)
      together |= (guint32) (runner->next[i] == next) << i;
    run_together (runner, together & ready, next);
  }
  if (runner->alive != runner->at_barrier)
    g_error ("Some work-items wait at a barrier that others do not reach");
}

static void
run_group (Launch *launch, Runner *runners, guint x, guint y)
{
  guint size = launch->items[0] * launch->items[1];
  guint n_warps = (size + WARP - 1) / WARP;

  for (Runner *runner = runners; runner < runners + n_warps; runner++) {
    memset (runner->next, 0, sizeof *runner - offsetof (Runner, next));
    runner->warp.group[0] = x;
    runner->warp.group[1] = y;
    runner->alive =
        G_MAXUINT32 >> (WARP - MIN (size - runner->warp.first_item, WARP));
  }
  for (guint32 alive = 1; alive;) {
    alive = 0;
    for (Runner *runner = runners; runner < runners + n_warps; runner++) {
      run_to_barrier (runner);
      alive |= runner->alive;
    }
  }
  for (Runner *runner = runners; runner < runners + n_warps; runner++) {
    launch->warp_instructions += runner->instructions;
    launch->longest_warp = MAX (launch->longest_warp, runner->instructions);
    EACH_LANE (i) {
      launch->item_instructions += runner->item_instructions[i];
      launch->longest_item =
          MAX (launch->longest_item, runner->item_instructions[i]);
    }
  }
}

/* Points the arguments that are local memory past the kernel's own. */
static void
lay_out_local_memory (Launch *launch)
{
  const Listing *listing = launch->listing;

  launch->local_bytes = listing->local_bytes;
  for (guint i = 0; i < listing->parameter_offsets->len; i++) {
    gsize start = (launch->local_bytes + 63) / 64 * 64;

    if (launch->local_sizes[i] == 0)
      continue;
    memcpy (listing->banks[0]->data +
            g_array_index (listing->parameter_offsets, int, i),
        &(guint64){ RESERVED_LOCAL_BYTES + start }, sizeof (guint64));
    launch->local_bytes = start + launch->local_sizes[i];
  }
  if (launch->local_bytes > LOCAL_BYTES)
    g_error ("A kernel asks for more local memory than the card has");
}

void
launch_run (Launch *launch)
{
  gsize n_warps = (launch->items[0] * launch->items[1] + WARP - 1) / WARP;
  g_autofree Runner *runners = g_new0 (Runner, n_warps);
  g_autofree guint8 *stacks = g_malloc (n_warps * WARP * STACK_BYTES);
  g_autofree guint8 *local = g_malloc (RESERVED_LOCAL_BYTES + LOCAL_BYTES);
  guint32 *constants = (guint32 *) launch->listing->banks[0]->data;
  GArray *instructions = launch->listing->instructions;

  lay_out_local_memory (launch);
  for (int i = 0; i < 3; i++) {
    constants[ITEMS_WORD + i] = i < 2 ? launch->items[i] : 1;
    constants[GROUPS_WORD + i] = i < 2 ? launch->groups[i] : 1;
  }
  constants[STACK_WORD] = STACK_BYTES;
  for (guint i = 0; i < instructions->len; i++) {
    Instruction *in = &g_array_index (instructions, Instruction, i);

    in->runs = in->narrow = in->scattered = 0;
  }
  for (gsize i = 0; i < n_warps; i++) {
    Warp *warp = &runners[i].warp;

    warp->predicates[TRUE_PREDICATE] = G_MAXUINT32;
    warp->launch = launch;
    warp->local_memory =
        (Memory){ local, RESERVED_LOCAL_BYTES + launch->local_bytes };
    warp->stacks = stacks + i * WARP * STACK_BYTES;
    warp->first_item = i * WARP;
  }

  for (guint y = 0; y < launch->groups[1]; y++)
    for (guint x = 0; x < launch->groups[0]; x++)
      run_group (launch, runners, x, y);
}
