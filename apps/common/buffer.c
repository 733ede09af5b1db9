#include "common/buffer.h"

#include <string.h>

#include "common/app.h"

void app_buffer_append(app_buffer *buffer, const void *bytes, size_t size) {
  if (buffer->capacity - buffer->size <= size) {
    buffer->capacity = 2 * buffer->size + size + 1;
    buffer->bytes = app_resize(buffer->bytes, buffer->capacity, 1);
  }
  if (size)
    memcpy(buffer->bytes + buffer->size, bytes, size);
  buffer->size += size;
  buffer->bytes[buffer->size] = '\0';
}
