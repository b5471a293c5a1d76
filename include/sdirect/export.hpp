#pragma once

#if __cplusplus < 202002L
#error "sdirect's headers need C++20: compile with -std=c++20"
#endif

#define SDIRECT_API [[gnu::visibility("default")]]
