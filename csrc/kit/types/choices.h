// Including this brings choices.cpp into a library.
#pragma once

#include "containers.h"
