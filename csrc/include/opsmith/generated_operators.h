// What generated operators include. It knows no Python, and none of it is public.
#pragma once

#include "../../kit/core/casting.h"
#include "../../kit/core/operator.h"
#include "../../kit/core/outputs.h"
#include "../../kit/core/promotion.h"
#include "../../kit/core/rules.h"
#include "../../kit/core/shapes.h"
#include "../../kit/core/strides.h"
