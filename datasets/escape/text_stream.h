/* Text that is built in memory through stdio. open_memstream() will not do: when memory runs out
 * it drops text, and neither ferror() nor fclose() says so. */
#ifndef DATASETS_TEXT_STREAM_H
#define DATASETS_TEXT_STREAM_H

#include <stdio.h>

/* NULL without memory. After fflush(), `*text` has all that was written unless ferror() is set, and
 * fclose() fails if any was lost. The caller frees `*text` in any case. */
FILE *text_stream_open(char **text);

#endif
