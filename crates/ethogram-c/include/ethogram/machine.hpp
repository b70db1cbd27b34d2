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
        return detail::text_of(detail::ask<const char *>(etho_machines_warnings, raw()));
    }

private:
    std::shared_ptr<EthoMachines> handle_;
};

// One of them. It stands for all of them in a load or a reload.
class Machine {
public:
    const std::string &name() const { return name_; }
    const Machines &machines() const { return machines_; }
    operator const Machines &() const { return machines_; }

private:
    friend class Machines;
    Machine(Machines machines, std::string name)
        : machines_(std::move(machines)), name_(std::move(name)) {}

    Machines machines_;
    std::string name_;
};

inline Machine Machines::operator[](std::string name) const { return {*this, std::move(name)}; }

} // namespace ethogram
