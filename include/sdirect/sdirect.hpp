#pragma once

#include "sdirect/client.hpp"
#include "sdirect/control.hpp"
#include "sdirect/doctor.hpp"
#include "sdirect/duration.hpp"
#include "sdirect/error.hpp"
#include "sdirect/job_id.hpp"
#include "sdirect/job_request.hpp"
#include "sdirect/job_status.hpp"
#include "sdirect/logs.hpp"
#include "sdirect/submission.hpp"
#include "sdirect/version.hpp"
#include "sdirect/waiting.hpp"
