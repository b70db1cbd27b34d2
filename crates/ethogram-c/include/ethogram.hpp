// Ethogram for C++17: handles that free themselves, lambdas, and exceptions.
//
// It is only headers over ethogram.h, which documents each call, so it has no ABI of its own.
#pragma once

#include "ethogram/builder.hpp"
#include "ethogram/library.hpp"
#include "ethogram/world.hpp"
