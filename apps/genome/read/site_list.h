/* A panel's sites as they are stored beside its ciphertexts: about two bytes each, and four more
 * with an rsID. docs/file-format.md has the layout. */
#ifndef APPS_GENOME_READ_SITE_LIST_H
#define APPS_GENOME_READ_SITE_LIST_H

#include "common/buffer.h"
#include "genome/read/variants.h"

/* A site with no place keeps its rsIDs in any case. False if the list would be over 2 GiB. */
bool genome_site_list_pack(app_buffer *out, const genome_score *panel, bool keeps_rsids);

typedef struct {
  unsigned char *bytes; /* free them, after a failure too */
  size_t count, planes;
  size_t taken;
  const char *text, *end;
  uint32_t position;
} genome_site_list;

/* False if the bytes are no such list. */
bool genome_site_list_open(genome_site_list *out, const void *packed, size_t size);
/* Needs: taken < count. The site's alleles last as long as the list. */
genome_variant genome_site_list_next(genome_site_list *list);

#endif
