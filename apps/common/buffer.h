/* Bytes that grow at the end. A zeroed buffer is empty; free its `bytes`. */
#ifndef APPS_COMMON_BUFFER_H
#define APPS_COMMON_BUFFER_H

#include <stddef.h>

typedef struct {
  char *bytes;
  size_t size, capacity;
} app_buffer;

/* Leaves a zero after the bytes, which `size` does not count. */
void app_buffer_append(app_buffer *buffer, const void *bytes, size_t size);

#endif
