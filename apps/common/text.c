#include "common/text.h"

#include <stdlib.h>
#include <string.h>
#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>
#include <unicode/ustring.h>

enum { PIVOT_UNITS = 1024, STEP_BYTES = 1 << 14 };

struct app_decoder {
  UConverter *from, *to;
  UChar pivot[PIVOT_UNITS], *pivot_from, *pivot_to;
};

app_status app_check_encoding(app_context *app, const char *encoding) {
  UErrorCode error = U_ZERO_ERROR;
  if (encoding && ucnv_countAliases(encoding, &error) > 0)
    ucnv_close(ucnv_open(encoding, &error));
  else if (encoding)
    error = U_ILLEGAL_ARGUMENT_ERROR;
  if (U_SUCCESS(error))
    return APP_OK;
  return APP_FAIL(app, APP_MISTAKE,
                  "--encoding takes a name such as windows-1252, latin2 or UTF-16LE, not '%s'",
                  encoding);
}

static void mark_bad_bytes(const void *context, UConverterToUnicodeArgs *at, const char *bytes,
                           int32_t size, UConverterCallbackReason reason, UErrorCode *error) {
  (void)context, (void)bytes, (void)size;
  if (reason > UCNV_IRREGULAR)
    return;
  *error = U_ZERO_ERROR;
  ucnv_cbToUWriteUChars(at, (const UChar[]){0xffff}, 1, 0, error);
}

app_decoder *app_decoder_new(const char *encoding, const char *start, size_t size) {
  UErrorCode error = U_ZERO_ERROR;
  const char *marked = ucnv_detectUnicodeSignature(start, size < 8 ? (int)size : 8, NULL, &error);
  app_decoder *decoder = app_zeroed(1, sizeof *decoder);
  decoder->from = app_need(ucnv_open(marked ? marked : encoding ? encoding : "UTF-8", &error));
  decoder->to = app_need(ucnv_open("UTF-8", &error));
  decoder->pivot_from = decoder->pivot_to = decoder->pivot;
  ucnv_setToUCallBack(decoder->from, mark_bad_bytes, NULL, NULL, NULL, &error);
  return decoder;
}

void app_decoder_free(app_decoder *decoder) {
  if (!decoder)
    return;
  ucnv_close(decoder->from);
  ucnv_close(decoder->to);
  free(decoder);
}

void app_decode(app_decoder *decoder, app_buffer *out, const char *bytes, size_t size) {
  const char *end = bytes + size;
  UErrorCode error;
  do {
    char text[STEP_BYTES], *written = text;
    error = U_ZERO_ERROR;
    ucnv_convertEx(decoder->to, decoder->from, &written, text + sizeof text, &bytes,
                   end - bytes > STEP_BYTES ? bytes + STEP_BYTES : end, decoder->pivot,
                   &decoder->pivot_from, &decoder->pivot_to, decoder->pivot + PIVOT_UNITS, false,
                   (UBool)(size == 0), &error);
    app_buffer_append(out, text, (size_t)(written - text));
  } while (error == U_BUFFER_OVERFLOW_ERROR || (U_SUCCESS(error) && bytes < end));
  /* With bad bytes marked, only memory can fail. */
  (void)app_need(U_SUCCESS(error) ? decoder : NULL);
}

app_buffer app_decode_whole(const char *encoding, const char *bytes, size_t size) {
  app_buffer text = {0};
  app_decoder *decoder = app_decoder_new(encoding, bytes, size);
  app_decode(decoder, &text, bytes, size);
  app_decode(decoder, &text, bytes, 0);
  app_decoder_free(decoder);
  return text;
}

char *app_valid_text(const char *text) {
  const size_t room = strlen(text) + 1;
  UChar *wide = app_zeroed(room, sizeof *wide);
  char *valid = app_zeroed(room, 3);
  UErrorCode error = U_ZERO_ERROR;
  u_strFromUTF8WithSub(wide, (int32_t)room, NULL, text, -1, 0xfffd, NULL, &error);
  u_strToUTF8(valid, (int32_t)(3 * room), NULL, wide, -1, &error);
  free(wide);
  return valid;
}

void app_make_printable(char *text, size_t bytes, char stand_in) {
  for (size_t i = 0; i < bytes; i++)
    if ((unsigned char)text[i] < ' ' || text[i] == '\x7f')
      text[i] = stand_in;
    else if (bytes - i >= 3 && memcmp(text + i, APP_BAD_BYTE, 3) == 0)
      text[i + 2] = '\xbd'; /* U+FFFD, which terminals can show */
}
