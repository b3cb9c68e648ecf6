# For vmpulse --config.file: serves only the families that the alerts need.
# Written by scripts/generate from deploy/generator. See docs/alerts.md.
families:
  include:
    - jvm_memory_pool_collection_used_bytes
    - jvm_memory_pool_committed_bytes
    - jvm_memory_pool_max_bytes
    - jvm_memory_pool_used_bytes
    - jvm_threads_deadlocked
    - vmpulse_agent_last_poll_timestamp_seconds
    - vmpulse_agent_poll_interval_seconds
    - vmpulse_blocked_threads
    - vmpulse_contention_site_seconds_total
    - vmpulse_deadlocked_threads
    - vmpulse_exceptions_thrown_total
    - vmpulse_gc_collections_total
    - vmpulse_gc_pause_duration_seconds
    - vmpulse_gc_pause_seconds_total
    - vmpulse_jni_live_handles
    - vmpulse_library_overflows_total
    - vmpulse_lock_holder_seconds_total
    - vmpulse_lock_park_seconds_total
    - vmpulse_lock_reservation_revocations_total
    - vmpulse_monitor_contended_seconds_total
    - vmpulse_process_anonymous_memory_bytes
    - vmpulse_process_cpu_seconds_total
    - vmpulse_resource_wait_seconds_total
    - vmpulse_safepoint_seconds_total
    - vmpulse_safepoint_sync_seconds_total
    - vmpulse_stack_trace_captures_total
    - vmpulse_virtual_thread_pinned_seconds_total
    - vmpulse_virtual_threads
