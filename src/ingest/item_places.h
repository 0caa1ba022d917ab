#pragma once

#include "item_store.h"

namespace zouave::ingest {

/// The item as a place, with its parent, country, description and aliases from the store. Nothing
/// if it is not a place, no longer exists or has no name.
std::optional<kb::Place> place_of(const Item& item, ItemStore& store);

}  // namespace zouave::ingest
