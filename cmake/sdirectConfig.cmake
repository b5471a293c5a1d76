# The headers use only standard types, so there is nothing else to find.
include("${CMAKE_CURRENT_LIST_DIR}/sdirectTargets.cmake")
