#pragma once

#include "xprof/model/explain/explanation.h"
#include "xprof/reports/report.h"

void explanation_print(const struct report_request *request);
