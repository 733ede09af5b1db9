/* What one step of a long job gave, as a file: to keep in a checkpoint folder, or to send to
 * another machine. Its one section has the job's digest, the step's number in 8 bytes, and then a
 * body. */
#ifndef HE_JOB_STEP_FILE_H
#define HE_JOB_STEP_FILE_H

#include "engine/registry.h"

typedef struct {
  const he_fingerprint *fingerprint;
  const he_params *params;
  const he_digest *digest; /* of all that decides the steps' results */
} he_job_identity;

/* A payload that lacks only its body. */
he_buffer he_step_payload(he_job_identity job, uint64_t number);
/* Releases the payload. */
he_status he_step_file_write(he_output *output, he_job_identity job, he_buffer *payload,
                             he_error *error);
/* `body` points into `payload`. HE_ERR_FORMAT if the file is another job's. */
he_status he_step_file_read(he_reader *body, uint64_t *number, he_buffer *payload,
                            he_job_identity job, const he_input *input, he_error *error);

/* Makes the folder if need be, and checks that it can be written to. */
he_status he_step_folder_open(const char *folder, he_error *error);
bool he_step_folder_has(const char *folder, uint64_t number);
/* Releases the payload. */
he_status he_step_folder_save(const char *folder, he_job_identity job, uint64_t number,
                              he_buffer *payload, he_error *error);

typedef he_status he_step_body_fn(void *context, he_reader *body, he_error *error);

/* Hands the body, which points into `payload`, to `read_body`. Messages name the file. */
he_status he_step_folder_load(he_buffer *payload, const char *folder, he_job_identity job,
                              uint64_t number, he_step_body_fn *read_body, void *context,
                              he_error *error);

#endif
