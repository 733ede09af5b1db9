#include "genome/read/source.h"

#include <errno.h>
#include <fcntl.h>
#include <htslib/bgzf.h>
#include <htslib/hfile.h>
#include <string.h>
#include <unistd.h>

static bool refuse_damage(csv_report *report) {
  return CSV_FAIL(report, 0, 0, "its gzip data is truncated or damaged; copy or download it again");
}

static bool open_stream(genome_source *source, hFILE *stream, csv_report *report) {
  char first;
  if (hpeek(stream, &first, 1) < 0)
    return CSV_FAIL(report, 0, 0, "cannot read it: %s", strerror(errno));
  htsFormat format;
  if (hts_detect_format(stream, &format) < 0)
    return refuse_damage(report);
  if (format.compression != no_compression && format.compression != gzip &&
      format.compression != bgzf)
    return CSV_FAIL(report, 0, 0, "it is compressed, but not with gzip; unpack it first");
  if (format.format == bcf) {
    source->bcf = hts_hopen(stream, "genotypes", "r");
    source->bytes = source->bcf ? source->bcf->fp.bgzf : NULL;
  } else {
    source->bytes = bgzf_hopen(stream, "r");
  }
  return source->bytes || refuse_damage(report);
}

bool genome_source_open(genome_source *source, const char *path, csv_report *report) {
  bool piped = strcmp(path, "-") == 0;
  *source = (genome_source){0};
  report->file = piped ? "standard input" : path;
  hts_set_log_level(HTS_LOG_OFF);
  int descriptor = piped ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return CSV_FAIL(report, 0, 0, "cannot open it: %s", strerror(errno));
  hFILE *stream = app_need(hdopen(descriptor, "r"));
  if (open_stream(source, stream, report))
    return true;
  hclose_abruptly(stream);
  return false;
}

void genome_source_close(genome_source *source) {
  /* After an error, htslib would give up on closing and leak the handle. */
  if (source->bytes)
    source->bytes->errcode = 0;
  if (source->bcf)
    hts_close(source->bcf);
  else if (source->bytes)
    bgzf_close(source->bytes);
}

bool genome_source_is_whole(const genome_source *source, csv_report *report) {
  const BGZF *bytes = source->bytes;
  bool lacks_end = bytes->is_compressed && !bytes->is_gzip && !bytes->last_block_eof;
  return (!bytes->errcode && !lacks_end) || refuse_damage(report);
}

bool genome_source_read(void *source, void *buffer, size_t *size, csv_report *report) {
  ssize_t got = bgzf_read(((genome_source *)source)->bytes, buffer, *size);
  if (got < 0)
    return refuse_damage(report);
  bool ended = (size_t)got < *size;
  *size = (size_t)got;
  return !ended || genome_source_is_whole(source, report);
}
