/* A key in the sections of the file format. */
#ifndef HE_API_KEY_FILE_H
#define HE_API_KEY_FILE_H

#include "api/key.h"

he_status he_key_write(he_output *output, const he_key *key, he_error *error);
/* Checks the key against its fingerprint. Messages do not name the file. */
he_status he_key_read(he_key **out, const he_input *input, he_error *error);

#endif
