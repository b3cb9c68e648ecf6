// The VM dashboard's row about who waits, and for whom.
import { graph } from "./panels.js";
import { gauge, rate, sum, topPlaces } from "./queries.js";

export const waitingRows = {
  Waiting: [
    graph(
      "Waiters",
      "short",
      "Threads that are blocked on a monitor or lock now, by where they wait and the lock's class.",
      { "{{place}} {{class}}": topPlaces(gauge("vmpulse_blocked_threads"), "class") },
    ),
    graph(
      "Holders",
      "short",
      "The mean number of blocked threads, by the method that held the lock. This is less than the waiters where the holder is not known, as for a read lock.",
      { "{{place}}": topPlaces(rate("vmpulse_lock_holder_seconds_total")) },
    ),
    graph(
      "Waits for pools",
      "short",
      "The mean number of threads that wait for a pool, semaphore, latch, future or full queue, by where they wait. Idle workers do not count.",
      { "{{place}}": topPlaces(rate("vmpulse_resource_wait_seconds_total")) },
    ),
    graph(
      "Deadlocked sites",
      "short",
      "The threads in the cycles that the last search found, by where they wait and the lock's class.",
      { "{{place}} {{class}}": topPlaces(gauge("vmpulse_deadlocked_threads"), "class") },
    ),
    graph(
      "Virtual threads",
      "short",
      "Estimates of the virtual threads that are alive, and of those that are queued for a carrier thread.",
      { "{{state}}": sum(gauge("vmpulse_virtual_threads"), "state") },
    ),
    graph(
      "Pinned carriers",
      "short",
      "The mean number of carrier threads that are held by a blocked virtual thread, by where it is blocked.",
      { "{{place}}": topPlaces(rate("vmpulse_virtual_thread_pinned_seconds_total")) },
    ),
  ],
};
