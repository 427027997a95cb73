/* The instructions that reach memory, and how well they use the global one.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "sass.h"

#include <string.h>

#define SECTOR 32

typedef enum {
  GLOBAL,
  LOCAL,
  STACK,
  CONSTANT,
} Space;

/* A GPU would fault too. */
static inline guint8 *
locate (const Warp *warp, const Instruction *in, Space space, guint lane,
    guint64 *address)
{
  const Operand *at = &in->sources[0];
  const Lanes *base = &warp->registers[at->index];
  guint64 offset = (guint64) base[0].u[lane] + (gint32) at->number +
      warp->registers[at->uniform].u[lane];
  Memory memory = warp->local_memory;

  if (space == GLOBAL) {
    *address = offset += (guint64) base[1].u[lane] << 32;
    memory =
        warp->launch->buffers[((offset >> BUFFER_SHIFT) - 1) % MAX_ARGUMENTS];
    offset &= ((guint64) 1 << BUFFER_SHIFT) - 1;
  } else {
    offset &= 0xffffff;
  }
  if (space == STACK) {
    memory = (Memory){ warp->stacks + (gsize) lane * STACK_BYTES, STACK_BYTES };
  } else if (space == CONSTANT) {
    const GByteArray *bank = warp->launch->listing->banks[at->bank];

    memory = (Memory){ bank->data, bank->len };
  }
  if (offset + in->bytes > memory.size || offset & (in->bytes - 1))
    g_error ("\"%s\" is misaligned or out of bounds, at byte %" G_GUINT64_FORMAT
             " of %" G_GSIZE_FORMAT,
        in->text, offset, memory.size);
  return memory.data + offset;
}

/* Returns the bytes moved. Neighbours that ask for one address share a move. A
 * warp's access is scattered if over three quarters of its moves have a sector
 * to themselves, unless they are the halves of a run of 32-byte moves. */
static guint64
judge_access (Instruction *in, const guint64 *addresses, guint32 active)
{
  guint64 before = 0;
  guint moves = 0, sectors = 0, halves = 0;

  EACH_SET_LANE (i, active) {
    moves += addresses[i] != before;
    sectors += addresses[i] / SECTOR != before / SECTOR;
    halves += in->bytes == SECTOR / 2 && addresses[i] == before + SECTOR;
    before = addresses[i];
  }
  if (in->bytes < 4)
    in->narrow += moves;
  else if (4 * (sectors - halves) > 3 * moves + 4)
    in->scattered += moves;
  return (guint64) moves * in->bytes;
}

static inline void
load (Warp *warp, Instruction *in, guint32 active, Space space)
{
  gboolean is_signed = (in->modifiers & MOD_SIGNED) != 0;
  Lanes *to = &warp->registers[in->result];
  guint64 addresses[WARP];

  EACH_SET_LANE (i, in->result == ZERO_REGISTER ? 0 : active) {
    const guint8 *from = locate (warp, in, space, i, &addresses[i]);

    if (in->bytes == 1)
      to->s[i] = is_signed ? *(const gint8 *) from : *from;
    else if (in->bytes == 2)
      to->s[i] = is_signed ? *(const gint16 *) from : *(const guint16 *) from;
    for (int k = 0; k < in->bytes / 4; k++)
      to[k].u[i] = ((const guint32 *) from)[k];
  }
  if (space == GLOBAL && in->result != ZERO_REGISTER) {
    guint64 bytes = judge_access (in, addresses, active);

    warp->launch->loaded_bytes += bytes;
    warp->launch->loads += bytes / in->bytes;
  }
}

static inline void
store (Warp *warp, Instruction *in, guint32 active, Space space)
{
  const Lanes *from = read_plain (warp, &in->sources[1]);
  guint64 addresses[WARP];

  EACH_SET_LANE (i, active) {
    guint8 *to = locate (warp, in, space, i, &addresses[i]);

    if (in->bytes == 1)
      *to = (guint8) from->u[i];
    else if (in->bytes == 2)
      *(guint16 *) to = (guint16) from->u[i];
    for (int k = 0; k < in->bytes / 4; k++)
      ((guint32 *) to)[k] = from[k].u[i];
  }
  if (space == GLOBAL)
    judge_access (in, addresses, active);
}

static void
update (Warp *warp, Instruction *in, guint32 active, Space space)
{
  Lanes old = { { 0 } };
  guint64 address;

  EACH_SET_LANE (i, active) {
    guint32 *word = (guint32 *) locate (warp, in, space, i, &address);
    guint32 value = in->n_sources > 1 ? read_plain (warp, &in->sources[1])->u[i]
                                      : G_MAXUINT32;

    old.u[i] = *word;
    if (in->function == FUNCTION_INC)
      *word = *word >= value ? 0 : *word + 1;
    else if (in->function != FUNCTION_CAS)
      *word = combine (in, *word, value);
    else if (*word == value)
      *word = read_plain (warp, &in->sources[2])->u[i];
  }
  write_register (warp, in->result, &old, active);
}

static void
load_global (Warp *warp, Instruction *in, guint32 active)
{
  load (warp, in, active, GLOBAL);
}

static void
load_local (Warp *warp, Instruction *in, guint32 active)
{
  load (warp, in, active, LOCAL);
}

static void
load_stack (Warp *warp, Instruction *in, guint32 active)
{
  load (warp, in, active, STACK);
}

static void
load_constant (Warp *warp, Instruction *in, guint32 active)
{
  guint lane = __builtin_ctz (active);

  if (in->sources[0].index != ZERO_REGISTER) {
    load (warp, in, active, CONSTANT);
    return;
  }
  load (warp, in, 1u << lane, CONSTANT);
  for (int k = 0; k < MAX (in->bytes / 4, 1); k++) {
    Lanes all;

    EACH_LANE (i)
      all.u[i] = warp->registers[in->result + k].u[lane];
    write_register (warp, in->result + k, &all, active);
  }
}

static void
store_global (Warp *warp, Instruction *in, guint32 active)
{
  store (warp, in, active, GLOBAL);
}

static void
store_local (Warp *warp, Instruction *in, guint32 active)
{
  store (warp, in, active, LOCAL);
}

static void
store_stack (Warp *warp, Instruction *in, guint32 active)
{
  store (warp, in, active, STACK);
}

static void
update_global (Warp *warp, Instruction *in, guint32 active)
{
  update (warp, in, active, GLOBAL);
}

static void
update_local (Warp *warp, Instruction *in, guint32 active)
{
  update (warp, in, active, LOCAL);
}

const Opcode memory_opcodes[] = {
  { .name = "LDG", load_global },
  { .name = "LDS", load_local },
  { .name = "LDL", load_stack },
  { .name = "LDC", load_constant },
  { .name = "STG", store_global, NO_RESULT },
  { .name = "STS", store_local, NO_RESULT },
  { .name = "STL", store_stack, NO_RESULT },
  { .name = "ATOMG", update_global },
  { .name = "REDG", update_global, NO_RESULT },
  { .name = "ATOMS", update_local },
  { 0 },
};
