# What every package holds, laid out as under /usr. In a wheel, bin is the environment's own.
if(SKBUILD)
  set(bin ${SKBUILD_SCRIPTS_DIR})
  set(share ${SKBUILD_DATA_DIR}/share)
else()
  set(bin bin)
  set(share share)
  install(FILES packaging/sandcell.service DESTINATION lib/systemd/system)
endif()

# sandcell looks for the guest beside itself.
install(TARGETS sandcell sandcell-guest DESTINATION ${bin})

set(template ${PROJECT_SOURCE_DIR}/packaging/sandcell.1.in)
set(script ${CMAKE_CURRENT_LIST_DIR}/write_manual.cmake)
add_custom_command(
  OUTPUT sandcell.1
  COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:sandcell> -DVERSION=${PROJECT_VERSION}
          -DTEMPLATE=${template} -DOUTPUT=sandcell.1 -P ${script}
  DEPENDS sandcell ${template} ${script}
  VERBATIM)
add_custom_target(manual ALL DEPENDS sandcell.1)
install(FILES ${PROJECT_BINARY_DIR}/sandcell.1 DESTINATION ${share}/man/man1)

set(completions packaging/completions/sandcell)
install(FILES ${completions}.bash DESTINATION ${share}/bash-completion/completions RENAME sandcell)
install(FILES ${completions}.zsh DESTINATION ${share}/zsh/site-functions RENAME _sandcell)
install(FILES ${completions}.fish DESTINATION ${share}/fish/vendor_completions.d)

install(FILES README.md LICENSE DESTINATION ${share}/doc/sandcell)
install(DIRECTORY docs packaging/notices DESTINATION ${share}/doc/sandcell)
