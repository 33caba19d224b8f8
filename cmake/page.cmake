# Bundles tools/page into one file, ${page_html}. Its packages go in the build tree.
find_program(NODE node REQUIRED)
find_program(NPM npm REQUIRED)

set(page_folder ${CMAKE_CURRENT_BINARY_DIR}/page)
set(page_html ${page_folder}/page.html)
set(page_packages ${PROJECT_SOURCE_DIR}/package.json ${PROJECT_SOURCE_DIR}/package-lock.json)
set(page_installed ${page_folder}/node_modules/.package-lock.json)
file(MAKE_DIRECTORY ${page_folder})
file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tools/page/*)

add_custom_command(OUTPUT ${page_installed}
  COMMAND ${CMAKE_COMMAND} -E copy ${page_packages} .
  COMMAND ${NPM} ci --omit=dev --ignore-scripts --no-audit --no-fund --loglevel=error
  WORKING_DIRECTORY ${page_folder}
  DEPENDS ${page_packages}
  COMMENT "Installing the page's packages")
add_custom_command(OUTPUT ${page_html}
  COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/tools/page/bundle.mts .
  COMMAND ${NODE} bundle.mts ${PROJECT_SOURCE_DIR}/tools/page ${page_html}
  WORKING_DIRECTORY ${page_folder}
  DEPENDS ${page_installed} ${page_sources}
  COMMENT "Bundling the page")
