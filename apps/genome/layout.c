#include "genome/layout.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FIRST_NOTE "he-genome 1 score "

char *genome_layout_note(const genome_layout *layout) {
  return app_format("he-genome 2 %s=%s overlap=%u%s%s%s", layout->is_panel ? "panel" : "score",
                    layout->source, (unsigned)layout->least_share,
                    layout->has_dosages ? " dosages" : "", layout->by_rsid ? " by-rsid" : "",
                    layout->flip_strands ? " flip-strands" : "");
}

bool genome_layout_parse(genome_layout *out, const char *note) {
  *out = (genome_layout){.version = 1};
  if (strncmp(note, FIRST_NOTE, strlen(FIRST_NOTE)) == 0)
    return snprintf(out->source, sizeof out->source, "%s", note + strlen(FIRST_NOTE)) > 0;
  const char *source = strchr(note, '='), *overlap = strstr(note, " overlap=");
  if (!source || !overlap || overlap < source)
    return false;
  const unsigned long share = strtoul(overlap + strlen(" overlap="), NULL, 10);
  *out = (genome_layout){.version = 2,
                         .is_panel = strstr(note, " panel=") != NULL,
                         .has_dosages = strstr(note, " dosages") != NULL,
                         .by_rsid = strstr(note, " by-rsid") != NULL,
                         .flip_strands = strstr(note, " flip-strands") != NULL,
                         .least_share = share <= GENOME_WHOLE_SHARE ? (uint32_t)share : 0};
  (void)snprintf(out->source, sizeof out->source, "%.*s", (int)(overlap - source - 1), source + 1);
  char *expected = genome_layout_note(out);
  const bool is_ours = strcmp(note, expected) == 0;
  free(expected);
  return is_ours;
}

unsigned genome_term_bits(const genome_layout *layout, genome_model model) {
  _Static_assert(GENOME_COPY >> 14 == 0, "a copy takes 14 bits");
  return model == GENOME_NOTHING ? 0 : (layout->has_dosages ? 14 : 1) + (model == GENOME_COPIES);
}

/* An absent call is an encrypted 0 like any other. A dosage lies between two hard calls, and takes
 * its share of each, as in PLINK 2. */
unsigned genome_term_value(const genome_layout *layout, genome_model model, unsigned copies) {
  if (copies == GENOME_NO_CALL)
    return 0;
  const unsigned first = copies < GENOME_COPY ? copies : GENOME_COPY, second = copies - first;
  const unsigned values[] = {
      [GENOME_IS_0] = GENOME_COPY - first, [GENOME_IS_1] = first - second, [GENOME_IS_2] = second,
      [GENOME_AT_LEAST_1] = first,         [GENOME_COPIES] = copies,       [GENOME_NOTHING] = 0};
  return values[model] / (layout->has_dosages ? 1 : GENOME_COPY);
}

app_status genome_check_read(app_context *app, bool succeeded, csv_report *report) {
  for (size_t i = 0; i < report->note_count; i++)
    app_warn(app, "%s", report->notes[i]);
  report->note_count = 0;
  return succeeded ? APP_OK : APP_FAIL(app, APP_FAILED, "%s", report->message);
}
