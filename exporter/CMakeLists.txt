# Each folder is one library, and may use only those above it. scripts/layers.txt has the same order.

# The embedded server links base, procfs, model, formats, exposition and http. So those link nothing
# that a VM might have in another version: they take fmt as headers alone, and are given their log and
# their filter. The rest link fmt's library, which compiles faster.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-ffunction-sections -fdata-sections -fno-semantic-interposition)

vmpulse_add_folder(vmpulse_base base PUBLIC vmpulse_common PRIVATE system::fmt_headers utf8cpp)
target_include_directories(vmpulse_base PUBLIC . ${PROJECT_SOURCE_DIR})
target_compile_definitions(vmpulse_base PUBLIC
  VMPULSE_VERSION="${PROJECT_VERSION}"
  VMPULSE_COMPILER="${CMAKE_CXX_COMPILER_ID}-${CMAKE_CXX_COMPILER_VERSION}")

vmpulse_add_folder(vmpulse_procfs procfs PUBLIC vmpulse_base PRIVATE system::fmt_headers)
vmpulse_add_folder(vmpulse_model model PUBLIC vmpulse_base PRIVATE system::fmt_headers)
vmpulse_add_folder(vmpulse_formats formats PUBLIC vmpulse_model vmpulse_procfs PRIVATE system::fmt_headers)
vmpulse_add_folder(vmpulse_discovery discovery
  PUBLIC vmpulse_config vmpulse_formats PRIVATE system::re2)
vmpulse_add_folder(vmpulse_exposition exposition PUBLIC vmpulse_model)
vmpulse_add_folder(vmpulse_scrape scrape
  PUBLIC vmpulse_discovery vmpulse_exposition system::prometheus_core)
vmpulse_add_folder(vmpulse_summary summary
  PUBLIC vmpulse_model system::fmt PRIVATE nlohmann_json::nlohmann_json)
vmpulse_add_folder(vmpulse_screen screen PUBLIC vmpulse_summary PRIVATE utf8cpp)

# A program links this through vmpulse_http_tls or vmpulse_http_plain, which add civetweb.
include(http/civetweb/Civetweb.cmake)
vmpulse_add_folder(vmpulse_http http
  PUBLIC vmpulse_exposition PRIVATE system::fmt_headers system::deflate)
target_include_directories(vmpulse_http SYSTEM PRIVATE ${CIVETWEB_SOURCE_DIR}/include)

vmpulse_add_folder(vmpulse_web web
  PUBLIC vmpulse_http vmpulse_scrape vmpulse_summary system::openssl PRIVATE system::crypt system::re2)
vmpulse_add_folder(vmpulse_report report
  PUBLIC vmpulse_discovery vmpulse_screen PRIVATE nlohmann_json::nlohmann_json)
vmpulse_add_folder(vmpulse_top top
  PUBLIC vmpulse_discovery vmpulse_screen PRIVATE system::ncurses utf8cpp)
vmpulse_add_folder(vmpulse_run run PUBLIC vmpulse_report)
vmpulse_add_folder(vmpulse_attach attach PUBLIC vmpulse_formats PRIVATE system::fmt)

vmpulse_add_folder(vmpulse_cli cli PUBLIC vmpulse_attach vmpulse_run vmpulse_top vmpulse_web
  PRIVATE CLI11::CLI11 vmpulse_mbean_rules)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_source_files_properties(cli/own_agent.cc PROPERTIES
  COMPILE_DEFINITIONS VMPULSE_BIN_TO_LIB="${bin_to_lib}")

add_executable(vmpulse main.cc)
target_link_libraries(vmpulse PRIVATE vmpulse_cli vmpulse_http_tls)
target_link_options(vmpulse PRIVATE LINKER:--as-needed,--gc-sections,-z,now)
if(VMPULSE_STATIC_EXPORTER)
  include(static/Static.cmake)
endif()
install(TARGETS vmpulse)
