// What every C++ file of a generated module starts with.
#ifndef FERRULE_MODULE_HPP
#define FERRULE_MODULE_HPP

#include "module.h"

#include "callbacks.hpp"
#include "classes.hpp"
#include "exceptions.hpp"
#include "standard_owners.hpp"
#include "values.hpp"

#endif
