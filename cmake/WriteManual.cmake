# Has PROGRAM write its manual pages and completions under FOLDER, laid out as in /usr/share.
function(write path)
  get_filename_component(parent "${FOLDER}/${path}" DIRECTORY)
  file(MAKE_DIRECTORY "${parent}")
  execute_process(COMMAND "${PROGRAM}" ${ARGN} OUTPUT_FILE "${FOLDER}/${path}"
                  COMMAND_ERROR_IS_FATAL ANY)
endfunction()

write(bash-completion/completions/sdirect completion bash)
write(zsh/site-functions/_sdirect completion zsh)
write(man/man1/sdirect.1 manual)

file(READ "${FOLDER}/man/man1/sdirect.1" overview)
string(REGEX MATCHALL "-[a-z]+\\(1\\)" references "${overview}")
foreach(reference IN LISTS references)
  string(REGEX MATCH "[a-z]+" command "${reference}")
  write(man/man1/sdirect-${command}.1 manual ${command})
endforeach()
