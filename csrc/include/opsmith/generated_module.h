// What a generated module includes. None of it is public.
#pragma once

#include "../../bind/module.h"
