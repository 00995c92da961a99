# Writes OUTPUT, the manual page: TEMPLATE, with what PROGRAM says of its commands and options.
execute_process(COMMAND ${PROGRAM} __manual OUTPUT_VARIABLE COMMANDS_AND_OPTIONS
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
string(TIMESTAMP DATE "%Y-%m-%d" UTC)
file(READ ${TEMPLATE} page)
string(CONFIGURE "${page}" page @ONLY)
file(WRITE ${OUTPUT} "${page}")
