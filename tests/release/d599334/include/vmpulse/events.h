/* Named events: counters that need no declaration. They are the series of vmpulse_events_total.
 *
 *   vmpulse_event_add("inliner", "too big", 1);
 *
 * The rules of <vmpulse/vmpulse.h> apply, those on overflow too. Amounts are doubles, so whole
 * numbers add up exactly as far as 2^53. */
#ifndef VMPULSE_EVENTS_H_
#define VMPULSE_EVENTS_H_

#include <vmpulse/vmpulse.h>

VMPULSE_BEGIN

/* Adds to an event, and creates it if it is new. */
VMPULSE_API void vmpulse_event_add(const char* group, const char* event,
                                   double amount) VMPULSE_STUB_VOID;

/* The event's handle, for vmpulse_add_fractional and vmpulse_fractional_counter_value. Creates the
 * event if it is new. */
VMPULSE_API vmpulse_fractional_counter vmpulse_event_get(const char* group, const char* event)
    VMPULSE_STUB_HANDLE(vmpulse_fractional_counter);

/* Creates nothing: ENOENT if the event has no series of its own, and `found` is then left as it is.
 * `found` may be NULL. */
VMPULSE_API int vmpulse_event_find(const char* group, const char* event,
                                   vmpulse_fractional_counter* found) VMPULSE_STUB_ERROR;

VMPULSE_END

#endif /* VMPULSE_EVENTS_H_ */
