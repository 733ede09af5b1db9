/* Contracts that the verification build (cmake -DHE_VERIFY=ON) checks at run time. */
#ifndef HE_BASE_VERIFY_H
#define HE_BASE_VERIFY_H

#include <stdio.h>
#include <stdlib.h>

#ifndef HE_VERIFYING
#define HE_VERIFYING 0
#endif

/* Other builds compile the condition and never evaluate it, so it must have no effect. */
#define HE_VERIFY(condition) \
  (HE_VERIFYING && !(condition) \
       ? (fprintf(stderr, "%s:%d: broken contract: %s\n", __FILE__, __LINE__, #condition), \
          abort()) \
       : (void)0)

#endif
