import { DataqueryBuilder, PromQueryFormat } from "@grafana/grafana-foundation-sdk/prometheus";
import * as table from "@grafana/grafana-foundation-sdk/table";
import { leakRankings } from "./fleet_leaks.js";
import { page } from "./page.js";
import { datasource, figure } from "./panels.js";
import { byPlace, exceptionRate, gauge, gcPauseShare, rate, sum, targets } from "./queries.js";
import { identity, linkToVm, ranking } from "./ranking.js";

const roster = new table.PanelBuilder()
  .title("Living VMs")
  .description("The most recently started VM is first. Click a row to open that VM.")
  .datasource(datasource)
  .withTarget(
    new DataqueryBuilder()
      .refId("A")
      .expr(`sort(max by (${identity}) (time() - ${gauge("vmpulse_vm_start_time_seconds")}))`)
      .format(PromQueryFormat.Table)
      .instant(),
  )
  .withTransformation({
    id: "organize",
    options: { excludeByName: { Time: true }, renameByName: { Value: "uptime" } },
  })
  .overrideByName("uptime", [{ id: "unit", value: "s" }])
  .dataLinks([linkToVm("__data.fields")])
  .filterable(true)
  .span(24)
  .height(8);

const exporterVms = (state: string) => sum(`vmpulse_exporter_vms{${targets}, state=~"${state}"}`);

export const fleetDashboard = page({
  uid: "vmpulse-fleet",
  title: "vmpulse: fleet",
  description: "Every VM, and which of them stand out.",
  showsAll: true,
  rows: {
    VMs: [
      figure(
        "Living",
        "short",
        "VMs of the selected exporters that are alive, or whose state is unknown.",
        exporterVms("up|unknown"),
      ),
      figure(
        "Just ended",
        "short",
        "VMs that exited or crashed within the grace period.",
        exporterVms("down"),
      ),
      figure(
        "Withheld",
        "short",
        "VMs that are not served, because another VM has the same labels.",
        exporterVms("withheld"),
      ),
      figure(
        "Unreadable",
        "short",
        "Files and folders that the exporters cannot read. Run vmpulse list to see why.",
        sum(`vmpulse_exporter_unreadable_files{${targets}}`),
      ),
      roster,
    ],
    Waiting: [
      ranking(
        "Waiters",
        "short",
        "Threads that are blocked on a monitor or lock now, by where they wait.",
        byPlace(gauge("vmpulse_blocked_threads")),
        "place",
      ).span(12),
      ranking(
        "Holders",
        "short",
        "The mean number of blocked threads, by the method that held the lock.",
        byPlace(rate("vmpulse_lock_holder_seconds_total")),
        "place",
      ).span(12),
      ranking(
        "Waits for pools",
        "short",
        "The mean number of threads that wait for a pool, semaphore, latch, future or full queue, by where they wait.",
        byPlace(rate("vmpulse_resource_wait_seconds_total")),
        "place",
      ).span(12),
      ranking(
        "Pinned carriers",
        "short",
        "The mean number of carrier threads that are held by a blocked virtual thread, by where it is blocked.",
        byPlace(rate("vmpulse_virtual_thread_pinned_seconds_total")),
        "place",
      ).span(12),
    ],
    ...leakRankings,
    "What is at fault": [
      ranking(
        "Threads blocked on monitors",
        "short",
        "The mean number of blocked threads, by the monitor's class.",
        rate("vmpulse_monitor_contended_seconds_total"),
        "class",
      ),
      ranking(
        "Threads blocked on locks",
        "short",
        "The mean number of blocked threads, by the class of the java.util.concurrent lock.",
        rate("vmpulse_lock_park_seconds_total"),
        "class",
      ),
      ranking(
        "Revocations",
        "ops",
        "Lock reservations revoked per second, by class.",
        rate("vmpulse_lock_reservation_revocations_total"),
        "class",
      ),
      ranking(
        "Live JNI handles",
        "short",
        "Global and weak handles, by library. A line that only rises is a leak.",
        gauge("vmpulse_jni_live_handles"),
        "library",
      ),
      ranking(
        "Exceptions",
        "ops",
        "Exceptions per second, by class. Unless the VM counts every throw, these are captured stack traces, of which there is about one per exception.",
        exceptionRate(),
        "class",
      ),
      ranking(
        "Allocation",
        "Bps",
        "Bytes allocated per second, estimated from samples.",
        rate("vmpulse_estimated_allocated_bytes_total"),
      ),
    ],
    Resources: [
      ranking(
        "Time in GC pauses",
        "percentunit",
        "The share of time that the collector stops the program.",
        gcPauseShare(),
      ),
      ranking(
        "Time in safepoints",
        "percentunit",
        "The share of time that all threads are stopped, collections included.",
        rate("vmpulse_safepoint_seconds_total"),
      ),
      ranking(
        "Old generation",
        "percentunit",
        "The old generation's use, including garbage, as a share of its maximum. For a VM other than a JVM, it is the whole heap.",
        `${gauge("jvm_memory_pool_used_bytes", 'pool=~".*Old Gen.*|Tenured Gen|ZHeap|Shenandoah"')} / (${gauge("jvm_memory_pool_max_bytes")} > 0) or ${gauge("vmpulse_heap_used_bytes")} / (${gauge("vmpulse_heap_max_bytes")} > 0)`,
      ),
      ranking(
        "CPU",
        "percentunit",
        "User and system time, where 100% is one core.",
        rate("vmpulse_process_cpu_seconds_total"),
      ),
      ranking(
        "Resident memory",
        "bytes",
        "The resident memory of the whole process.",
        gauge("vmpulse_process_resident_memory_bytes"),
      ),
      ranking(
        "Threads",
        "short",
        "The operating system's threads in the process.",
        gauge("vmpulse_process_threads"),
      ),
    ],
  },
});
