// Ethogram for C++17: handles that free themselves and lambdas. It needs neither exceptions nor
// RTTI.
//
// It is only headers over ethogram.h, so it has no ABI of its own. A method with no comment is the
// function of that name there: World::send is etho_agent_send, and Builder::var is
// etho_builder_var. Include only this file, and use nothing in `detail`.
#pragma once

#include "ethogram/builder.hpp"
#include "ethogram/library.hpp"
#include "ethogram/sync_test.hpp"
#include "ethogram/world.hpp"
