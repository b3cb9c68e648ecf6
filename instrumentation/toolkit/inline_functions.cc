// Exports the headers' inline functions, for languages that cannot compile C.
#define VMPULSE_INLINE
#include <vmpulse/tables.h>
