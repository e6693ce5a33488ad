// The heavy headers that most tests include, compiled once.
#ifndef FRAMEWALK_PRECOMPILED_H
#define FRAMEWALK_PRECOMPILED_H

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/gtest.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#endif
