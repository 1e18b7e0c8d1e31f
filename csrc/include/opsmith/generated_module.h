// What a generated module includes. None of it is public.
#pragma once

#include "../../kit/bind/module.h"
