/* A VM in C that uses every kind of series, the tables, the cells for generated code and the
 * collector's helpers. It prints what vmpulse_init returned. */
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vmpulse/catalog.h>
#include <vmpulse/collector.h>
#include <vmpulse/events.h>
#include <vmpulse/jit.h>
#include <vmpulse/tables.h>
#include <vmpulse/vmpulse.h>

#define CHECK(condition) \
  if (!(condition)) fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)

static const char* const kind[] = {"kind"};
static const char* const a[] = {"a"};
static const char* const b[] = {"b"};

static vmpulse_counter calls;
static vmpulse_fractional_counter seconds;
static vmpulse_histogram sizes;
static vmpulse_summary waits;

/* A thread's first update takes the slow path, and the rest take the inline one. */
static void* count_inline(void* unused) {
  for (int i = 0; i < 1000; ++i) {
    vmpulse_add(calls, 2);
    vmpulse_add_fractional(seconds, 0.25);
    vmpulse_histogram_observe(sizes, i);
    vmpulse_summary_observe(waits, 0.5);
  }
  return unused;
}

static void count_series(void) {
  const double bounds[] = {0, 9, 10, 11, 499};
  calls = vmpulse_counter_get(vmpulse_counter_family("c_calls_total", "Calls.", kind, 1), a);
  seconds = vmpulse_fractional_counter_get(
      vmpulse_fractional_counter_family("c_seconds_total", "Time.", kind, 1), a);
  sizes = vmpulse_histogram_get(vmpulse_histogram_family("c_size", "Sizes.", kind, 1, bounds, 5), a);
  waits = vmpulse_summary_get(vmpulse_summary_family("c_wait", "Waits.", kind, 1), a);
  pthread_t threads[2];
  for (int i = 0; i < 2; ++i) CHECK(pthread_create(&threads[i], NULL, count_inline, NULL) == 0);
  for (int i = 0; i < 2; ++i) pthread_join(threads[i], NULL);
  vmpulse_summary_add(waits, 10, 100);
  vmpulse_add_fractional(seconds, -1);
  CHECK(vmpulse_counter_value(calls) == 4000);
  CHECK(vmpulse_fractional_counter_value(seconds) == 500);

  vmpulse_family* depth = vmpulse_gauge_family("c_depth", "Depth.", kind, 1);
  vmpulse_gauge_set(vmpulse_gauge_get(depth, a), 7);
  vmpulse_gauge_add(vmpulse_gauge_get(depth, a), -2);
  vmpulse_gauge_set(vmpulse_gauge_get(depth, b), 1);
  vmpulse_gauge_clear(vmpulse_gauge_get(depth, b));
  vmpulse_maximum peak = vmpulse_maximum_get(vmpulse_maximum_family("c_peak", "Peak.", NULL, 0), NULL);
  vmpulse_maximum_observe(peak, 9);
  vmpulse_maximum_observe(peak, 3);
  vmpulse_family* build = vmpulse_info_family("c_build_info", "Build.", kind, 1);
  vmpulse_info_set(vmpulse_info_get(build, a));
  vmpulse_info_set(vmpulse_info_get(build, b));
  vmpulse_info_clear(vmpulse_info_get(build, b));

  const vmpulse_label labels[] = {{"kind", a, 1}, {"name", NULL, 0}};
  const vmpulse_family_spec spec = {VMPULSE_COUNTER, "c_capped_total", "Capped.", labels, 2, NULL, 0};
  vmpulse_family* capped = vmpulse_declare(&spec);
  vmpulse_family_set_limit(capped, 1);
  vmpulse_add(vmpulse_counter_get(capped, (const char* const[]){"a", "first"}), 1);
  vmpulse_add(vmpulse_counter_get(capped, (const char* const[]){"a", "second"}), 2);
  CHECK(vmpulse_gauge_family("c_calls_total", "Taken.", NULL, 0) == NULL && errno == EEXIST);
  CHECK(vmpulse_standard_family("vmpulse_events_total") != NULL);

  vmpulse_fractional_counter found;
  vmpulse_event_add("inliner", "too big", 3);
  vmpulse_add_fractional(vmpulse_event_get("inliner", "too big"), 4);
  CHECK(vmpulse_event_find("inliner", "too big", &found) == 0);
  CHECK(vmpulse_fractional_counter_value(found) == 7);
}

static void count_in_tables(void) {
  const char* const mnemonics[] = {"load", "add"};
  vmpulse_opcode_cursor pairs = vmpulse_opcode_cursor_get(vmpulse_opcode_pair_table(mnemonics, 2));
  for (int i = 0; i < 5; ++i) {
    vmpulse_count_opcode(&pairs, 0);
    vmpulse_count_opcode(&pairs, 1);
  }
  vmpulse_set_previous_opcode(&pairs, VMPULSE_NO_OPCODE);
  vmpulse_count_opcode(&pairs, 0);
  vmpulse_count_opcode(&pairs, 2); /* outside the table */
  vmpulse_opcode_cursor singles = vmpulse_opcode_cursor_get(vmpulse_opcode_table(NULL, 3));
  vmpulse_count_opcode(&singles, 2);

  const vmpulse_label labels[] = {{"op", mnemonics, 2}, {"width", NULL, 3}};
  const vmpulse_table_cursor table =
      vmpulse_table_cursor_get(vmpulse_counter_table("c_table_total", "Table.", labels, 2));
  vmpulse_table_add(&table, 4, 11);
  vmpulse_table_add(&table, 6, 1); /* outside the table */

  const vmpulse_local_cursor locals = vmpulse_local_cursor_get(vmpulse_local_table(1, 3));
  vmpulse_count_local(&locals, VMPULSE_LOCAL_LOAD, 0, 2);
  vmpulse_count_local(&locals, VMPULSE_LOCAL_STORE, 5, 9);
}

/* Does what generated code would. */
static void count_in_cells(void) {
  const vmpulse_counter counter =
      vmpulse_counter_get(vmpulse_counter_family("c_jit_total", "Generated.", NULL, 0), NULL);
  __atomic_fetch_add(vmpulse_shared_cell(counter), 100, __ATOMIC_RELAXED);
  vmpulse_add(counter, 1);
  const vmpulse_cells own = vmpulse_thread_cells();
  CHECK(vmpulse_cell_index(counter) < own.count);
  own.cells[vmpulse_cell_index(counter)] += 20;
}

static void collect(void) {
  vmpulse_collector* major = vmpulse_collector_get(VMPULSE_COLLECTION_MAJOR);
  vmpulse_collection collection =
      vmpulse_collection_begin(vmpulse_collector_get(VMPULSE_COLLECTION_MINOR));
  vmpulse_collection_roots(&collection, 0, 12);
  vmpulse_collection_marked(&collection, 1, VMPULSE_SPACE_NURSERY, 30);
  vmpulse_collection_change_kind(&collection, major);
  vmpulse_collection_moved(&collection, 99, VMPULSE_SPACE_MATURE, 4, 256);
  vmpulse_collection_survivors(&collection, VMPULSE_SPACE_NON_NURSERY, 1024, 4, 256);
  vmpulse_collection_end(&collection);
}

/* The child gets a segment of its own, whose counters start from zero. */
static void count_in_child(void) {
  const pid_t child = fork();
  if (child == 0) {
    CHECK(vmpulse_after_fork() == 0);
    vmpulse_add(calls, 1);
    CHECK(vmpulse_counter_value(calls) == 1);
    vmpulse_mark_clean_exit();
    _exit(unlink(vmpulse_segment_path()));
  }
  int status = 1;
  CHECK(waitpid(child, &status, 0) == child && status == 0);
}

int main(void) {
  CHECK(vmpulse_set_max_bytes(1 << 20) == 0);
  const int error = vmpulse_init("c_vm");
  CHECK(vmpulse_segment_memory() != NULL);
  count_series();
  count_in_tables();
  count_in_cells();
  collect();
  if (error == 0) count_in_child();
  printf("init: %s\n", error == 0 ? "done" : error == ECANCELED ? "canceled" : "failed");
  return 0;
}
