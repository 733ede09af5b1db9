/* What a job takes from other processes and from its checkpoint: the results of pieces, the values
 * carried into a pass, and a weighted sum's kept runs. Each begins with its job's digest, by which
 * the harness knows what to give it to. */
#include <unistd.h>

#include "base/input.h"
#include "base/memory.h"
#include "stored.h"

typedef enum { PIECE, CARRIED, KEPT_RUN } form;

static const struct {
  size_t family, rows;
  const char *program;
  form form;
} scenes[] = {{INTEGERS, 3, "y < x", PIECE},
              {TWO_SLOTS, 5, "sum(x), max(y), count(y)", PIECE},
              {LATTICE, 40, "sum(x + y), any(y)", PIECE},
              {INTEGERS, 3, "quantile(y, 1)", CARRIED},
              {LATTICE, 1, NULL, KEPT_RUN}};

enum { SCENES = HE_COUNT_OF(scenes), DIGEST_AT = HE_HEADER_BYTES + HE_SECTION_HEAD_BYTES };

typedef struct {
  size_t scene;
  he_evaluator *ev;
  const he_table *table;
  he_program *program;
  he_job *job;
  char folder[sizeof P_tmpdir "/he-fuzz-XXXXXX"], path[64]; /* of a checkpoint, and of its file */
} stage;

static stage stage_new(size_t scene) {
  static const he_table *tables[SCENES];
  const family *kin = family_at(scenes[scene].family);
  const char *text = scenes[scene].program;
  stage s = {scene, fuzz_evaluator(), .folder = P_tmpdir "/he-fuzz-XXXXXX"};
  if (!tables[scene])
    tables[scene] = encrypt_rows(s.ev, kin->keys[HE_SECRET_KEY], scenes[scene].rows, true);
  s.table = tables[scene];
  promise(he_evaluator_set_key(s.ev, kin->keys[HE_EVAL_KEY]) == HE_OK && mkdtemp(s.folder));
  (void)snprintf(s.path, sizeof s.path, "%s/chunk-000000.he", s.folder);
  promise(!text || (he_program_parse(s.ev, &s.program, text, strlen(text), NULL, 0) == HE_OK &&
                    he_job_new(s.ev, &s.job, s.program, &s.table, 1, 1) == HE_OK));
  return s;
}

static void stage_free(stage *s) {
  (void)unlink(s->path);
  promise(rmdir(s->folder) == 0);
  he_job_free(s->job);
  he_program_free(s->program);
  he_evaluator_free(s->ev);
}

static he_status weigh(stage *s) {
  he_weights *weights = NULL;
  mpz_t weight;
  mpz_init_set_si(weight, -23);
  promise(he_weights_new(s->ev, &weights, 1) == HE_OK);
  promise(he_weights_add(s->ev, weights, 0, 1, weight) == HE_OK);
  const he_weighted_sum sum = {.name = "s", .weights = weights};
  const he_status status = he_table_weigh(s->ev, NULL, NULL, s->folder, s->table, &sum, 1);
  he_weights_free(weights);
  mpz_clear(weight);
  return status;
}

static void read_whole(he_buffer *out, const char *path) {
  he_input input = {0};
  he_error error;
  promise(he_input_open(&input, path, &error) == HE_OK);
  promise(he_input_read(&input, he_buffer_grow(out, input.size), input.size, 0, &error) == HE_OK);
  he_input_close(&input);
}

/* What the scene's own job writes. */
static const he_buffer *true_file(size_t scene) {
  static he_buffer files[SCENES];
  if (files[scene].size)
    return &files[scene];
  stage s = stage_new(scene);
  void *bytes = NULL;
  size_t size = 0;
  if (scenes[scene].form == KEPT_RUN) {
    promise(weigh(&s) == HE_OK);
    read_whole(&files[scene], s.path);
  } else {
    promise(he_job_start(s.ev, s.job, NULL, NULL) == HE_OK && he_job_chunks(s.job) == 1);
    promise((scenes[scene].form == PIECE ? he_job_compute_chunk(s.ev, &bytes, &size, s.job, 0)
                                         : he_job_next_pass(s.ev, &bytes, &size, s.job)) == HE_OK);
    he_buffer_put(&files[scene], bytes, size);
  }
  he_bytes_free(bytes, size);
  stage_free(&s);
  return &files[scene];
}

static size_t scene_of(const uint8_t *bytes, size_t size) {
  for (size_t i = 1; i < SCENES && size >= DIGEST_AT + HE_DIGEST_BYTES; i++)
    if (memcmp(bytes + DIGEST_AT, true_file(i)->bytes + DIGEST_AT, HE_DIGEST_BYTES) == 0)
      return i;
  return 0;
}

static he_status take_carried(stage *s, const he_buffer *file) {
  void *bytes = NULL;
  size_t size = 0;
  HE_TRY(he_job_enter_pass(s->ev, s->job, file->bytes, file->size));
  HE_TRY(he_job_compute_chunk(s->ev, &bytes, &size, s->job, 0));
  he_bytes_free(bytes, size);
  return HE_OK;
}

/* The file's last byte, which is repaired anyway, says whether it comes from a checkpoint. */
static he_status take(stage *s, const he_buffer *file, bool is_kept) {
  if (scenes[s->scene].form == CARRIED)
    return take_carried(s, file);
  fuzz_write_file(s->path, file->bytes, file->size);
  if (scenes[s->scene].form == KEPT_RUN)
    return weigh(s);
  HE_TRY(he_job_start(s->ev, s->job, NULL, is_kept ? s->folder : NULL));
  if (!is_kept)
    HE_TRY(he_job_accept_chunk(s->ev, s->job, file->bytes, file->size));
  he_table *result = NULL;
  HE_TRY(he_job_finish(s->ev, &result, s->job));
  he_table_free(result);
  return HE_OK;
}

bool fuzz_pieces(const uint8_t *bytes, size_t size) {
  stage s = stage_new(scene_of(bytes, size));
  he_buffer file = repair(bytes, size);
  const he_status status = take(&s, &file, size > 0 && bytes[size - 1] % 2);
  attempt(s.ev, status);
  he_buffer_clear(&file);
  stage_free(&s);
  return status == HE_OK;
}

void fuzz_write_pieces(const char *folder) {
  for (size_t i = 0; i < SCENES; i++)
    write_seed(folder, "scene", i, true_file(i)->bytes, true_file(i)->size);
}
