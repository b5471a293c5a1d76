#pragma once

#define SDIRECT_API [[gnu::visibility("default")]]
