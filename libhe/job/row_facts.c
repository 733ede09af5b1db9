#include "job/row_facts.h"

#include <stdio.h>

void he_row_facts_clear(he_row_facts *facts) {
  he_free(facts->bits);
  he_free(facts->missing);
}

static uint32_t fact_of(const he_bound_program *program, const he_port *port,
                        const he_piece_rows *rows, uint32_t row) {
  if (port->source == HE_PORT_MISSING && program->inputs.inputs[port->index].is_label)
    return strcmp(he_piece_input_label(rows, port->index, row),
                  program->inputs.inputs[port->index].missing_label) == 0;
  if (port->source == HE_PORT_MISSING)
    return he_piece_cell_is_missing(&rows->columns[port->index], row);
  if (port->source == HE_PORT_LABEL)
    return strcmp(he_piece_input_label(rows, port->index, row), port->text) == 0;
  return row;
}

static void fill_block(uint8_t *out, const he_bound_program *program, const he_piece_rows *rows,
                       uint32_t block) {
  const unsigned slots = program->params->slots;
  const uint32_t first = block * rows->block_rows;
  const uint32_t last = HE_MIN(first + rows->block_rows, rows->rows) - 1;
  for (size_t p = 0; p < program->whole.port_count; p++) {
    const he_port *port = &program->whole.ports[p];
    for (size_t bit = 0; port->source != HE_PORT_CARRIED && bit < port->bits; bit++)
      for (unsigned slot = 0; slot < slots; slot++)
        *out++ = fact_of(program, port, rows, HE_MIN(first + slot, last)) >> bit & 1;
  }
}

/* Sets the ports that decide what is missing, and says whether any changed. */
static bool set_ports(uint8_t *inputs, const he_bound_program *program, const he_piece_rows *rows,
                      uint32_t row) {
  bool changed = false;
  uint8_t *end = inputs + he_circuit_inputs(program->rows.presence);
  for (size_t p = program->whole.port_count; p-- > 0;) {
    const he_port *port = &program->whole.ports[p];
    end -= port->bits;
    if (port->source != HE_PORT_MISSING && port->source != HE_PORT_LABEL)
      continue;
    const uint8_t fact = (uint8_t)fact_of(program, port, rows, row);
    changed |= *end != fact;
    *end = fact;
  }
  return changed;
}

static he_status find_missing(uint8_t *missing, const he_bound_program *program,
                              const he_piece_rows *rows, he_error *error) {
  const he_lowered *lowered = &program->rows;
  if (!lowered->presence) {
    for (size_t r = 0; r < lowered->result_count; r++)
      memset(missing + r * rows->rows, lowered->results[r].missing, rows->rows);
    return HE_OK;
  }
  uint8_t *flags = he_alloc(lowered->result_count + he_circuit_inputs(lowered->presence), 1);
  he_status status = flags ? HE_OK : HE_FAIL_MEMORY(error);
  for (uint32_t row = 0; status == HE_OK && row < rows->rows; row++) {
    uint8_t *inputs = flags + lowered->result_count;
    if (set_ports(inputs, program, rows, row) || row == 0)
      status = he_circuit_simulate(lowered->presence, flags, inputs, error);
    for (size_t r = 0; r < lowered->result_count; r++)
      missing[r * rows->rows + row] = flags[r];
  }
  he_free(flags);
  return status;
}

he_status he_row_facts_find(he_row_facts *out, const he_bound_program *program,
                            const he_piece_rows *rows, he_error *error) {
  for (size_t p = 0; p < program->whole.port_count; p++)
    if (program->whole.ports[p].source != HE_PORT_CARRIED)
      out->bit_count += program->whole.ports[p].bits;
  const size_t block_bytes = out->bit_count * program->params->slots;
  out->bits = he_alloc(rows->piece.blocks, block_bytes);
  out->missing = he_alloc(program->rows.result_count, rows->rows);
  if (!out->bits || !out->missing)
    return HE_FAIL_MEMORY(error);
  for (uint32_t block = 0; block < rows->piece.blocks; block++)
    fill_block(out->bits + block * block_bytes, program, rows, block);
  return find_missing(out->missing, program, rows, error);
}

/* ---- Texts -------------------------------------------------------------------------------- */

typedef struct {
  he_chunk chunk;
  char others[400]; /* some texts that rows do have, each in quotes */
} search;

static void note_other(search *s, const char *text) {
  char quoted[100];
  const size_t used = strlen(s->others);
  const size_t length = (size_t)snprintf(quoted, sizeof quoted, ", \"%.90s\"", text);
  if (used + length < sizeof s->others && !strstr(s->others, quoted))
    memcpy(s->others + used, quoted, length + 1);
}

static he_status find_text(search *s, const he_bound_program *program, const he_port *port,
                           he_error *error) {
  const he_pool *pool = &program->inputs.pool;
  const char *name = program->inputs.inputs[port->index].name;
  s->others[0] = '\0';
  for (size_t t = 0; t < pool->stacked_count; t++) {
    const he_table *table = pool->stacked[t];
    const size_t label = (size_t)he_schema_find_label(&table->schema, name);
    for (size_t c = 0; c < table->chunk_count; c++) {
      HE_TRY(he_table_read_chunk(&s->chunk, table, c, error));
      for (uint32_t row = 0; row < s->chunk.rows; row++) {
        if (strcmp(he_chunk_label(&s->chunk, row, label), port->text) == 0)
          return HE_OK;
        note_other(s, he_chunk_label(&s->chunk, row, label));
      }
    }
  }
  if (!s->others[0]) /* there is no row at all */
    return HE_OK;
  const he_expr_part part = he_expr_part_at(program->source->expr, port->part);
  return HE_FAIL_AT(error, HE_ERR_PROGRAM, part.begin, part.end,
                    "no row has \"%.200s\" as its %.100s; rows have %s", port->text, name,
                    s->others + strlen(", "));
}

he_status he_row_facts_check_texts(const he_bound_program *program, he_error *error) {
  search s = {0};
  he_status status = HE_OK;
  for (size_t p = 0; status == HE_OK && p < program->whole.port_count; p++)
    if (program->whole.ports[p].source == HE_PORT_LABEL)
      status = find_text(&s, program, &program->whole.ports[p], error);
  he_chunk_clear(&s.chunk);
  return status;
}
