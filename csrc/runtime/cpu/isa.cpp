#include "isa.h"

namespace opsmith::cpu {

const Isa active_isa = isa();

}  // namespace opsmith::cpu
