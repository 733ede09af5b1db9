#include <stdio.h>
#include <string.h>

#include "common/options.h"
#include "genome/commands.h"

static app_status dispatch(app_context *app, int argc, char **argv) {
  if (argc > 1 && strcmp(argv[1], "encrypt") == 0)
    return genome_encrypt_command(app, argc - 1, argv + 1);
  if (argc > 1 && strcmp(argv[1], "score") == 0)
    return genome_score_command(app, argc - 1, argv + 1);
  bool version = false;
  const app_option options[] = {{.name = "version", .help = "print the version", .flag = &version},
                                {0}};
  const app_command command = {
      .name = "he-genome",
      .usage = "encrypt --key KEY (--score SCORE | --panel SITES) --out FILE GENOTYPES...\n"
               "score --key DIR/eval.key --score SCORE --out FILE FILE",
      .summary = "A polygenic score from genotypes that the server never sees. Make the keys with\n"
                 "`he keygen`, and read the result with `he decrypt`. Each command has its own\n"
                 "--help. A score is not medical advice.",
      .options = options};
  APP_TRY(app_parse(app, &command, argc, argv));
  if (!version)
    return APP_FAIL(app, APP_MISTAKE, "begin with encrypt or score; see he-genome --help");
  printf("he-genome %s\n", he_version());
  return APP_OK;
}

int main(int argc, char **argv) {
  app_context app;
  app_start(&app, "he-genome");
  return app_finish(&app, dispatch(&app, argc, argv));
}
