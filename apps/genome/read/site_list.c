/* Each byte of a site goes to a plane with that byte of all the others, where it compresses best.
 */
#include "genome/read/site_list.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "common/app.h"

enum { CHROMOSOME, STEP, CODE = STEP + 4, RSIDS, ALL_PLANES = RSIDS + 16 };
/* A code under SPELLED is four times the effect base plus the other. */
enum { SPELLED = 16, PAIRED = 32 };
enum { HEAD_BYTES = 9, MOST_BYTES = INT32_MAX, BEST_DEFLATE_RATIO = 1032 };

static const char BASES[4][2] = {"A", "C", "G", "T"};

static void put_number(unsigned char *at, size_t stride, size_t bytes, uint64_t value) {
  for (size_t i = 0; i < bytes; i++)
    at[i * stride] = (unsigned char)(value >> 8 * i);
}

static uint64_t number_at(const unsigned char *at, size_t stride, size_t bytes) {
  uint64_t value = 0;
  for (size_t i = 0; i < bytes; i++)
    value |= (uint64_t)at[i * stride] << 8 * i;
  return value;
}

static unsigned code_of(const genome_variant *site) {
  for (unsigned code = 0; code < SPELLED; code++)
    if (*site->effect == *BASES[code / 4] && *site->others == *BASES[code % 4] &&
        !site->effect[1] && !site->others[1])
      return code;
  return SPELLED;
}

static void lay_out(app_buffer *out, const genome_score *panel, size_t planes, bool keeps_rsids) {
  const size_t count = panel->variant_count;
  uint32_t position = 0;
  *out = (app_buffer){app_zeroed(planes * count + 1, 1), planes * count, planes * count + 1};
  for (size_t i = 0; i < count; i++) {
    const genome_variant *site = &panel->variants[i];
    unsigned char *at = (unsigned char *)out->bytes + i;
    const unsigned code = code_of(site);
    at[CHROMOSOME * count] = (unsigned char)site->place.chromosome;
    put_number(at + STEP * count, count, 4, site->place.position - position);
    position = site->place.position;
    at[CODE * count] = (unsigned char)(code + (site->paired ? PAIRED : 0));
    for (size_t k = 0; k < 2 && (keeps_rsids || !genome_place_key(site->place)); k++)
      put_number(at + (RSIDS + 8 * k) * count, count, 8, site->rsids[k]);
    if (code == SPELLED) {
      app_buffer_append(out, site->effect, strlen(site->effect) + 1);
      app_buffer_append(out, site->others, strlen(site->others) + 1);
    }
  }
}

/* Beyond runs of one byte the planes repeat nothing, and false matches would cost bits. */
static void deflate_planes(app_buffer *out, const app_buffer *plain) {
  z_stream stream = {.next_in = (Bytef *)plain->bytes, .avail_in = (uInt)plain->size};
  (void)app_need(deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS, MAX_MEM_LEVEL,
                              Z_RLE) == Z_OK
                     ? &stream
                     : NULL);
  stream.avail_out = (uInt)deflateBound(&stream, plain->size);
  out->capacity = HEAD_BYTES + (size_t)stream.avail_out;
  out->bytes = app_zeroed(out->capacity, 1);
  stream.next_out = (Bytef *)out->bytes + HEAD_BYTES;
  (void)app_need(deflate(&stream, Z_FINISH) == Z_STREAM_END ? &stream : NULL);
  out->size = HEAD_BYTES + stream.total_out;
  (void)deflateEnd(&stream);
}

bool genome_site_list_pack(app_buffer *out, const genome_score *panel, bool keeps_rsids) {
  /* Sites with no place come first. */
  const size_t planes =
      keeps_rsids || !genome_place_key(panel->variants->place) ? ALL_PLANES : RSIDS;
  app_buffer plain;
  lay_out(&plain, panel, planes, keeps_rsids);
  const bool fits = plain.size <= MOST_BYTES;
  if (fits) {
    deflate_planes(out, &plain);
    unsigned char *head = (unsigned char *)out->bytes;
    put_number(head, 1, 4, panel->variant_count);
    put_number(head + 4, 1, 4, plain.size);
    head[8] = (unsigned char)planes;
  }
  free(plain.bytes);
  return fits;
}

bool genome_site_list_open(genome_site_list *out, const void *packed, size_t size) {
  const unsigned char *head = packed;
  *out = (genome_site_list){0};
  if (size < HEAD_BYTES)
    return false;
  out->count = number_at(head, 1, 4);
  out->planes = head[8];
  const size_t expected = number_at(head + 4, 1, 4);
  if ((out->planes != RSIDS && out->planes != ALL_PLANES) || expected < out->planes * out->count ||
      expected / BEST_DEFLATE_RATIO > size)
    return false;
  uLongf got = expected;
  out->bytes = app_zeroed(expected + 1, 1);
  out->text = (const char *)out->bytes + out->planes * out->count;
  out->end = (const char *)out->bytes + expected;
  return uncompress(out->bytes, &got, head + HEAD_BYTES, size - HEAD_BYTES) == Z_OK &&
         got == expected;
}

static const char *next_text(genome_site_list *list) {
  const char *text = list->text;
  list->text += strlen(text);
  list->text += list->text < list->end;
  return text;
}

genome_variant genome_site_list_next(genome_site_list *list) {
  const size_t count = list->count;
  const unsigned char *at = list->bytes + list->taken++;
  const unsigned code = at[CODE * count] % PAIRED;
  list->position += (uint32_t)number_at(at + STEP * count, count, 4);
  genome_variant site = {.place = {at[CHROMOSOME * count], list->position},
                         .paired = at[CODE * count] & PAIRED};
  site.effect = code < SPELLED ? BASES[code / 4] : next_text(list);
  site.others = code < SPELLED ? BASES[code % 4] : next_text(list);
  for (size_t k = 0; k < 2 && list->planes == ALL_PLANES; k++)
    site.rsids[k] = number_at(at + (RSIDS + 8 * k) * count, count, 8);
  return site;
}
