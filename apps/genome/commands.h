/* he-genome: polygenic scores from genotypes that the server never sees. The owner encrypts a table
 * with a row of bits for each sample, and the server sums each row with public weights. */
#ifndef APPS_GENOME_COMMANDS_H
#define APPS_GENOME_COMMANDS_H

#include "common/app.h"

app_status genome_encrypt_command(app_context *app, int argc, char **argv);
app_status genome_score_command(app_context *app, int argc, char **argv);

#endif
