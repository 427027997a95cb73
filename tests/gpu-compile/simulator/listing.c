/* Decodes the text of a kernel's machine code.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "sass.h"

#include <fenv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct {
  const char *name;
  Modifiers modifiers;
  Function function;
  int bytes, comparison, rounding, exponent;
} suffixes[] = {
  { "U32", .modifiers = MOD_U32 },
  { "S32", .modifiers = MOD_S32 },
  { "U64", .bytes = 8 },
  { "S64", .modifiers = MOD_S32, .bytes = 8 },
  { "U16", .modifiers = MOD_U32, .bytes = 2 },
  { "S16", .modifiers = MOD_SIGNED, .bytes = 2 },
  { "U8", .modifiers = MOD_U32, .bytes = 1 },
  { "S8", .modifiers = MOD_SIGNED, .bytes = 1 },
  { "32", .bytes = 4 },
  { "64", .bytes = 8 },
  { "128", .bytes = 16 },
  { "U16x2", .modifiers = MOD_PAIRS | MOD_U32 },
  { "S16x2", .modifiers = MOD_PAIRS },
  { "16x2", .modifiers = MOD_PAIRS },
  { "X", .modifiers = MOD_X },
  { "HI", .modifiers = MOD_HI },
  { "WIDE", .modifiers = MOD_WIDE },
  { "SX32", .modifiers = MOD_SX32 },
  { "L", .modifiers = MOD_LEFT },
  { "W", .modifiers = MOD_WRAP },
  { "EX", .modifiers = MOD_EX },
  { "FTZ", .modifiers = MOD_FTZ },
  { "SAT", .modifiers = MOD_SAT },
  { "RELU", .modifiers = MOD_RELU },
  { "SH", .modifiers = MOD_SH },
  { "LT", .comparison = LESS },
  { "LE", .comparison = LESS | EQUAL },
  { "GT", .comparison = GREATER },
  { "GE", .comparison = GREATER | EQUAL },
  { "EQ", .comparison = EQUAL },
  { "NE", .comparison = LESS | GREATER },
  { "LTU", .comparison = UNORDERED | LESS },
  { "LEU", .comparison = UNORDERED | LESS | EQUAL },
  { "GTU", .comparison = UNORDERED | GREATER },
  { "GEU", .comparison = UNORDERED | GREATER | EQUAL },
  { "EQU", .comparison = UNORDERED | EQUAL },
  { "NEU", .comparison = UNORDERED | LESS | GREATER },
  { "NUM", .comparison = LESS | EQUAL | GREATER },
  { "NAN", .modifiers = MOD_NAN, .comparison = UNORDERED },
  { "AND", .function = FUNCTION_AND },
  { "OR", .function = FUNCTION_OR },
  { "XOR", .function = FUNCTION_XOR },
  { "ADD", .function = FUNCTION_ADD },
  { "SUM", .function = FUNCTION_ADD },
  { "INC", .function = FUNCTION_INC },
  { "MIN", .function = FUNCTION_MIN },
  { "MAX", .function = FUNCTION_MAX },
  { "EXCH", .function = FUNCTION_EXCH },
  { "CAS", .function = FUNCTION_CAS },
  { "RCP", .function = FUNCTION_RCP },
  { "RSQ", .function = FUNCTION_RSQ },
  { "SQRT", .function = FUNCTION_SQRT },
  { "EX2", .function = FUNCTION_EX2 },
  { "LG2", .function = FUNCTION_LG2 },
  { "ANY", .function = FUNCTION_ANY },
  { "ALL", .function = FUNCTION_ALL },
  { "RZ", .rounding = FE_TOWARDZERO },
  { "TRUNC", .rounding = FE_TOWARDZERO },
  { "RM", .rounding = FE_DOWNWARD },
  { "FLOOR", .rounding = FE_DOWNWARD },
  { "RP", .rounding = FE_UPWARD },
  { "CEIL", .rounding = FE_UPWARD },
  { "D2", .exponent = -1 },
  { "D4", .exponent = -2 },
  { "D8", .exponent = -3 },
  { "M2", .exponent = 1 },
  { "M4", .exponent = 2 },
  { "M8", .exponent = 3 },
};

/* These change no result here. */
static const char *const hints[] = { "E", "R", "LUT", "MOV", "SHL", "IADD",
  "F32", "NTZ", "BF", "MMA", "SYNC", "DEFER_BLOCKING", "REL", "NOINC", "NODEC",
  "STRONG", "GPU", "SYS", "SM", "CTA", "SC", "CONSTANT", "LU", "EF", "POPC",
  "IDX", "IVALL", NULL };

static gboolean
read_suffix (Instruction *instruction, const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (suffixes); i++) {
    if (g_str_equal (name, suffixes[i].name)) {
      instruction->modifiers |= suffixes[i].modifiers;
      instruction->function |= suffixes[i].function;
      instruction->bytes |= suffixes[i].bytes;
      instruction->comparison |= suffixes[i].comparison;
      instruction->exponent |= suffixes[i].exponent;
      if (suffixes[i].rounding)
        instruction->rounding = suffixes[i].rounding;
      return TRUE;
    }
  }
  return g_strv_contains (hints, name);
}

static const Opcode *
find_opcode (const char *name)
{
  const Opcode *tables[] = { integer_opcodes, float_opcodes, memory_opcodes,
    flow_opcodes };

  for (gsize i = 0; i < G_N_ELEMENTS (tables); i++)
    for (const Opcode *opcode = tables[i]; opcode->name; opcode++)
      if (g_str_equal (name, opcode->name))
        return opcode;
  return NULL;
}

static gboolean
skip (const char **text, const char *prefix)
{
  gboolean found = g_str_has_prefix (*text, prefix);

  *text += found ? strlen (prefix) : 0;
  return found;
}

static int
read_number (const char **text)
{
  return (int) strtoll (*text, (char **) text, 0);
}

static gboolean
read_predicate_name (const char *text, Predicate *predicate)
{
  predicate->flip = skip (&text, "!") ? G_MAXUINT32 : 0;
  predicate->index = skip (&text, "U") ? FIRST_UNIFORM_PREDICATE : 0;
  if (!skip (&text, "P") || *text == 'R')
    return FALSE;
  predicate->index =
      *text == 'T' ? TRUE_PREDICATE : predicate->index + read_number (&text);
  return TRUE;
}

static gboolean
read_register_name (const char **text, int *index)
{
  if (skip (text, "RZ") || skip (text, "URZ"))
    *index = ZERO_REGISTER;
  else if (skip (text, "R"))
    *index = read_number (text);
  else if (skip (text, "UR"))
    *index = FIRST_UNIFORM + read_number (text);
  else
    return FALSE;
  return TRUE;
}

/* Such as "R2.64+UR4+-0x8]". */
static gboolean
read_address (const char *text, Operand *operand)
{
  do {
    if (!read_register_name (
            &text, *text == 'U' ? &operand->uniform : &operand->index))
      operand->number = read_number (&text);
    operand->is_64_bit |= skip (&text, ".64");
  } while (skip (&text, "+"));
  return g_str_equal (text, "]");
}

static gboolean
read_special (const char *text, Operand *operand)
{
  static const char *const names[] = { "SR_TID.X", "SR_TID.Y", "SR_CTAID.X",
    "SR_CTAID.Y", "SR_LANEID", "SR_LTMASK", "SRZ", "SR_TID.Z", "SR_CTAID.Z",
    "SR_CgaCtaId" };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++) {
    if (g_str_equal (text, names[i])) {
      operand->number = MIN (i, SPECIAL_ZERO);
      return TRUE;
    }
  }
  return FALSE;
}

static gboolean
read_immediate (const char *text, gboolean is_float, Operand *operand)
{
  Lanes *lanes = operand->immediate = g_new (Lanes, 1);
  char *end;

  if (is_float && strstr (text, "NAN")) {
    lanes->f[0] = *text == '-' ? -NAN : NAN;
    end = "";
  } else if (is_float && !strstr (text, "0x")) {
    lanes->f[0] = (float) g_ascii_strtod (text, &end);
  } else {
    lanes->u[0] = (guint32) strtoll (text, &end, 0);
  }
  operand->number = lanes->u[0];
  EACH_LANE (i)
    lanes->u[i] = operand->number;
  return *end == 0;
}

static gboolean
read_operand (const char *whole, gboolean is_float, Operand *operand)
{
  const char *text = whole;

  *operand =
      (Operand){ .index = ZERO_REGISTER, .uniform = ZERO_REGISTER, .bank = -1 };
  if (skip (&text, "c["))
    operand->bank = read_number (&text);
  if (strchr (text, '['))
    return operand->bank < N_BANKS &&
        read_address (strrchr (text, '[') + 1, operand);
  if (*text == 'S')
    return read_special (text, operand);
  if (skip (&text, "PR") || skip (&text, "UPR") || skip (&text, "B")) {
    operand->number = read_number (&text);
    return TRUE;
  }
  if (!strchr (text, 'R'))
    return read_immediate (text, is_float, operand);

  operand->negated = skip (&text, "-");
  operand->inverted = skip (&text, "~");
  operand->absolute = skip (&text, "|");
  if (!read_register_name (&text, &operand->index))
    return FALSE;
  skip (&text, "|");
  if (skip (&text, ".B"))
    operand->part_shift = 8 * read_number (&text);
  else if (skip (&text, ".H"))
    operand->part_shift = 16 * read_number (&text);
  return *text == 0;
}

/* Predicates before the first source are written, and the others read. */
static gboolean
read_operands (Instruction *to, const Opcode *opcode, char **words)
{
  gboolean wants_result = !(opcode->traits & NO_RESULT);

  for (; *words; words++) {
    const char *word = *words;
    Predicate predicate;

    if (!*word)
      continue;
    if (read_predicate_name (word, &predicate)) {
      if (to->n_sources == 0 && to->n_flags < 2 && opcode->execute)
        to->flags[to->n_flags++] = predicate;
      else
        to->conditions[to->n_conditions++] = predicate;
    } else if (wants_result) {
      wants_result = FALSE;
      if (!read_register_name (&word, &to->result))
        return FALSE;
    } else if (to->n_sources == G_N_ELEMENTS (to->sources) ||
        !read_operand (word, (opcode->traits & FLOATS) != 0,
            &to->sources[to->n_sources++])) {
      return FALSE;
    }
  }
  return TRUE;
}

static Instruction
decode (const char *text)
{
  Instruction instruction = { .guard = { TRUE_PREDICATE, 0 },
    .rounding = FE_TONEAREST,
    .result = ZERO_REGISTER,
    .text = g_strdup (text) };
  g_auto (GStrv) all_words = g_strsplit_set (text, " ,", 0);
  char **words = all_words;

  if (**words == '@')
    read_predicate_name (*words++ + 1, &instruction.guard);

  g_auto (GStrv) parts = g_strsplit (*words, ".", 0);
  const Opcode *opcode = find_opcode (parts[0]);

  instruction.is_uniform = *parts[0] == 'U';
  if (instruction.is_uniform)
    opcode = find_opcode (parts[0] + 1);
  gboolean known = opcode && read_operands (&instruction, opcode, words + 1);
  for (char **part = parts + 1; *part; part++)
    known &= read_suffix (&instruction, *part);

  instruction.is_uniform |= instruction.result >= FIRST_UNIFORM &&
      instruction.result < ZERO_REGISTER && *parts[0] == 'S';
  instruction.bytes = instruction.bytes ? instruction.bytes : 4;
  instruction.opcode = known ? opcode : NULL;
  return instruction;
}

static void
clear_instruction (gpointer data)
{
  Instruction *instruction = data;

  for (int i = 0; i < instruction->n_sources; i++)
    g_free (instruction->sources[i].immediate);
  g_free (instruction->text);
}

Listing *
listing_read (const char *path)
{
  g_autofree char *text = NULL;

  if (!g_file_get_contents (path, &text, NULL, NULL))
    return NULL;

  g_auto (GStrv) lines = g_strsplit (text, "\n", 0);
  Listing *listing = g_new0 (Listing, 1);

  listing->instructions = g_array_new (FALSE, FALSE, sizeof (Instruction));
  g_array_set_clear_func (listing->instructions, clear_instruction);
  listing->parameter_offsets = g_array_new (FALSE, FALSE, sizeof (int));
  for (int i = 0; i < N_BANKS; i++)
    listing->banks[i] = g_byte_array_new ();
  g_byte_array_append (listing->banks[0], (guint8[4096]){ 0 }, 4096);

  for (char **next = lines; *next; next++) {
    const char *line = *next;

    if (skip (&line, "instruction ")) {
      Instruction instruction = decode (line);

      g_array_append_val (listing->instructions, instruction);
    } else if (skip (&line, "local ")) {
      listing->local_bytes = read_number (&line);
    } else if (skip (&line, "parameter ")) {
      int offset = FIRST_PARAMETER + read_number (&line);

      g_array_append_val (listing->parameter_offsets, offset);
    } else if (skip (&line, "bank ")) {
      GByteArray *bank = listing->banks[read_number (&line)];

      for (skip (&line, " "); *line; line += 2) {
        guint8 byte = g_ascii_xdigit_value (line[0]) << 4 |
            g_ascii_xdigit_value (line[1]);

        g_byte_array_append (bank, &byte, 1);
      }
    }
  }
  return listing;
}

void
listing_free (Listing *listing)
{
  g_array_unref (listing->instructions);
  g_array_unref (listing->parameter_offsets);
  for (int i = 0; i < N_BANKS; i++)
    g_byte_array_unref (listing->banks[i]);
  g_free (listing);
}
