#pragma once

#include "utils/base/symbols.h"
