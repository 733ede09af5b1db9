/* A Markdown page, made of a template and a report. These lines of a template are replaced:
 *
 *   {{table NAME}}   {{plot NAME}}   {{run}}   {{losses}}
 *   {{table NAME: HEADING|HEADING}}  for only those columns, and no notes
 */
#ifndef BENCH_HARNESS_PAGE_H
#define BENCH_HARNESS_PAGE_H

#include "harness/session.h"

/* `path` is NAME.md. The plots go to the folder NAME, and the whole report to NAME.json. */
bool bench_write_page(bench_session *bench, const char *path, const char *template_path);

#endif
