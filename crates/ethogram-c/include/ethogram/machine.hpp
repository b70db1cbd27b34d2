// Machines that are ready to run. They never change, and are cheap to copy.
#pragma once

#include "value.hpp"

namespace ethogram {

class Machine;

// All the machines of a library.
class Machines {
public:
    // It takes over the handle.
    explicit Machines(EthoMachines *machines) : handle_(machines, detail::Free()) {}
    const EthoMachines *raw() const { return handle_.get(); }

    // The name is checked when the machine is used.
    Machine operator[](std::string name) const;
    std::string warnings() const {
        return detail::ask<const char *>(etho_machines_warnings, raw());
    }

private:
    std::shared_ptr<EthoMachines> handle_;
};

// One of them. It stands for all of them in a load or a reload.
class Machine : public Machines {
public:
    Machine(Machines machines, std::string name)
        : Machines(std::move(machines)), name_(std::move(name)) {}
    const std::string &name() const { return name_; }

private:
    std::string name_;
};

inline Machine Machines::operator[](std::string name) const { return {*this, std::move(name)}; }

} // namespace ethogram
