/* Named events: counters that need no declaration. They are the series of vmpulse_events_total.
 *
 *   vmpulse_event_add("inliner", "too big", 1);
 *
 * The rules of <vmpulse/vmpulse.h> apply, including those on overflow. Amounts are doubles, so
 * whole numbers add up exactly up to 2^53. */
#ifndef VMPULSE_EVENTS_H_
#define VMPULSE_EVENTS_H_

#include <vmpulse/vmpulse.h>

VMPULSE_BEGIN

/* Adds to an event, and creates it if it is new. */
VMPULSE_API void vmpulse_event_add(const char* group, const char* event,
                                   double amount) VMPULSE_STUB_VOID;

/* Returns the event's handle, for vmpulse_add_fractional and vmpulse_fractional_counter_value.
 * Creates the event if it is new. */
VMPULSE_API vmpulse_fractional_counter vmpulse_event_get(const char* group, const char* event)
    VMPULSE_STUB_HANDLE(vmpulse_fractional_counter);

/* Looks up an event without creating it, and stores its handle in `found`, which may be NULL. If
 * the event has no series of its own, this returns ENOENT and leaves `found` unchanged. */
VMPULSE_API int vmpulse_event_find(const char* group, const char* event,
                                   vmpulse_fractional_counter* found) VMPULSE_STUB_ERROR;

VMPULSE_END

#endif /* VMPULSE_EVENTS_H_ */
