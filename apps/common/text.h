/* The one place where a file's bytes become UTF-8 text, through ICU. The encoding is what a
 * byte-order mark says, otherwise --encoding, otherwise UTF-8. */
#ifndef APPS_COMMON_TEXT_H
#define APPS_COMMON_TEXT_H

#include "common/app.h"
#include "common/buffer.h"

/* Stands in decoded text for bytes that are no character, so that a reader refuses only those that
 * it uses. Unicode keeps U+FFFF for such private use; a file may well hold a true U+FFFD. */
#define APP_BAD_BYTE "\xef\xbf\xbf"
#define APP_NAME_ENCODING "name the file's encoding, as in --encoding windows-1252"
#define APP_BAD_BYTE_ADVICE "has a byte that is no character; " APP_NAME_ENCODING

#define APP_ENCODING_OPTION(name) \
  { "encoding", "NAME", "of text with no byte-order mark (default UTF-8)", .text = (name) }
/* Every `encoding` below must have passed this. NULL is UTF-8. */
app_status app_check_encoding(app_context *app, const char *encoding);

typedef struct app_decoder app_decoder;

/* `start` is the file's first bytes, which are still to be decoded. A mark becomes U+FEFF. */
app_decoder *app_decoder_new(const char *encoding, const char *start, size_t size);
void app_decoder_free(app_decoder *decoder);
/* Appends the text of the next bytes, which may end within a character. No bytes end the file. */
void app_decode(app_decoder *decoder, app_buffer *out, const char *bytes, size_t size);
/* All of a file at once. */
app_buffer app_decode_whole(const char *encoding, const char *bytes, size_t size);

/* A copy of text that came from elsewhere, with U+FFFD for what is not UTF-8. Free it. */
char *app_valid_text(const char *text);
/* So that a user's text cannot steer a terminal: a control character becomes `stand_in`. */
void app_make_printable(char *text, size_t bytes, char stand_in);

#endif
