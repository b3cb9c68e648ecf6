# One library per folder. Each depends only on those above it.

add_library(vmpulse_base STATIC base/log.cc base/printable.cc)
target_include_directories(vmpulse_base PUBLIC .)
target_link_libraries(vmpulse_base PUBLIC vmpulse_config PRIVATE spdlog::spdlog utf8cpp)
target_compile_definitions(vmpulse_base PUBLIC
  VMPULSE_VERSION="${PROJECT_VERSION}"
  VMPULSE_COMPILER="${CMAKE_CXX_COMPILER_ID}-${CMAKE_CXX_COMPILER_VERSION}")

add_library(vmpulse_model STATIC
  model/merge.cc
  model/metric_builder.cc
  model/metric_set.cc
  model/name_claims.cc
  model/roster.cc
  model/series_limit.cc
  model/snapshot.cc)
target_link_libraries(vmpulse_model PUBLIC vmpulse_base vmpulse_format)

add_library(vmpulse_sources STATIC
  sources/allowance.cc
  sources/containers.cc
  sources/file_view.cc
  sources/hotspot/collections.cc
  sources/hotspot/heap.cc
  sources/hotspot/jvm_process.cc
  sources/hotspot/perf_counters.cc
  sources/hotspot/perfdata_reader.cc
  sources/hotspot/removal_watch.cc
  sources/hotspot/runtime.cc
  sources/hotspot/unseen_jvms.cc
  sources/inventory.cc
  sources/join.cc
  sources/liveness.cc
  sources/named_files.cc
  sources/problem.cc
  sources/process.cc
  sources/process_usage.cc
  sources/search.cc
  sources/segment_reader.cc
  sources/table_view.cc
  sources/vm_file.cc
  sources/writer_finder.cc)
target_link_libraries(vmpulse_sources PUBLIC vmpulse_model PRIVATE PkgConfig::re2)

add_library(vmpulse_attach STATIC
  attach/attach.cc attach/listener.cc attach/staging.cc attach/target.cc)
target_link_libraries(vmpulse_attach PUBLIC vmpulse_sources)

add_library(vmpulse_exposition STATIC exposition/writer.cc)
target_link_libraries(vmpulse_exposition PUBLIC vmpulse_model)

add_library(vmpulse_report STATIC
  report/comparison.cc
  report/difference.cc
  report/json.cc
  report/labels.cc
  report/layout.cc
  report/selection.cc
  report/statistics.cc
  report/tally.cc
  report/text.cc)
target_link_libraries(vmpulse_report PUBLIC vmpulse_sources PRIVATE nlohmann_json::nlohmann_json)

add_library(vmpulse_run STATIC
  run/command.cc run/environment.cc run/private_folder.cc run/saved_segment.cc)
target_link_libraries(vmpulse_run PUBLIC vmpulse_report)

add_library(vmpulse_scrape STATIC scrape/own_metrics.cc scrape/scraper.cc)
target_link_libraries(vmpulse_scrape PUBLIC
  vmpulse_exposition vmpulse_sources PkgConfig::prometheus_core)

add_library(vmpulse_security STATIC
  security/client_check.cc
  security/fair_queue.cc
  security/live_policy.cc
  security/passwords.cc
  security/pem.cc
  security/policy.cc
  security/tls_context.cc
  security/tls_setup.cc)
target_link_libraries(vmpulse_security
  PUBLIC vmpulse_base OpenSSL::SSL
  PRIVATE PkgConfig::crypt PkgConfig::re2)

add_library(vmpulse_http STATIC
  http/guard.cc http/landing_page.cc http/metrics_route.cc http/negotiation.cc http/outbox.cc
  http/routes.cc http/server.cc)
target_link_libraries(vmpulse_http
  PUBLIC vmpulse_security vmpulse_scrape
  PRIVATE civetweb PkgConfig::deflate)

add_library(vmpulse_cli STATIC
  cli/arguments.cc cli/attach.cc cli/check_config.cc cli/check_health.cc cli/dump.cc cli/flags.cc
  cli/install_agent.cc cli/list.cc cli/own_agent.cc cli/report.cc cli/run.cc cli/serve.cc)
target_link_libraries(vmpulse_cli PUBLIC vmpulse_attach vmpulse_http vmpulse_run PRIVATE CLI11::CLI11)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_source_files_properties(cli/own_agent.cc PROPERTIES
  COMPILE_DEFINITIONS VMPULSE_BIN_TO_LIB="${bin_to_lib}")

add_executable(vmpulse cli/main.cc)
target_link_libraries(vmpulse PRIVATE vmpulse_cli)
target_link_options(vmpulse PRIVATE LINKER:--as-needed LINKER:-z,now)
install(TARGETS vmpulse)
