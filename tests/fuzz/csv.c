/* Tables as text, under several sets of options. */
#include "targets.h"

#ifdef HAVE_CSV
#include "base/memory.h"
#include "csv/reader.h"

static bool read_table(const uint8_t *bytes, size_t size, const csv_options *options) {
  FILE *stream = fuzz_stream(bytes, size);
  csv_report report = {0};
  csv_reader *reader;
  csv_status status = csv_reader_open(&reader, "table", stream, options, &report);
  promise(status != CSV_BAD_ARGUMENT);
  for (size_t rows = 0; status == CSV_OK; rows++) {
    const char *const *labels = NULL;
    const mpz_srcptr *cells = NULL;
    status = csv_reader_next(reader, &labels, &cells);
    promise(rows <= size);
    promise(status != CSV_OK ||
            (cells && (options->groups.count == 0 || *labels[options->groups.count - 1])));
  }
  promise(status == CSV_END || report.message[0]);
  csv_reader_free(reader);
  (void)fclose(stream);
  return status == CSV_END;
}

bool fuzz_csv(const uint8_t *bytes, size_t size) {
  static const char *named[] = {"rr", "q=QT ms:u10"}, *first[] = {"rr=#1"};
  static const char *scale[] = {"rr=1000"}, *missing[] = {"@"};
  static const char *groups[] = {"arm", "#1"}, *lone[] = {"x=#1:{F,M,NA,\"a b\"}"};
  static const char *typed[] = {"w:0.000..9.999", "ok:bool", "sex:{F,M}", "seen:date",
                                "t:duration"};
  static const csv_options choices[] = {
      {.columns = {named, 2}, .groups = {groups, 1}},
      {.columns = {typed, 5}, .groups = {groups, 2}},
      {.columns = {typed + 3, 1}, .date_format = "%d %b %Y"},
      {.columns = {lone, 1}},
      {.columns = {named, 2},
       .lags = {named, 1},
       .keep_totals = true,
       .encoding = "windows-1252",
       .decimal_mark = ","},
      {.columns = {named, 1}, .scales = {scale, 1}},
      {.columns = {first, 1}, .missing = {missing, 1}},
      {.columns = {first, 1}, .no_header = true, .separator = ";", .skip = "1"},
  };
  bool accepted = false;
  for (size_t i = 0; i < HE_COUNT_OF(choices); i++)
    accepted |= read_table(bytes, size, &choices[i]);
  return accepted;
}
#endif
