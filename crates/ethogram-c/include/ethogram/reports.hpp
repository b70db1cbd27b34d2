// What a world tells its host.
#pragma once

#include "value.hpp"

namespace ethogram {

// One thing that happened to an agent. It lasts until the observer returns.
using Record = EthoRecord;

// A copy of an EthoFault. A state that is null there is empty here.
class Fault {
public:
    explicit Fault(const EthoFault &fault)
        : agent_(Agent{fault.agent}), state_(detail::text_of(fault.state)), message_(fault.message),
          description_(fault.description) {}
    Agent agent() const { return agent_; }
    const std::string &state() const { return state_; }
    const std::string &message() const { return message_; }
    const std::string &description() const { return description_; }

private:
    Agent agent_;
    std::string state_, message_, description_;
};

// A copy of an EthoWarning.
class Warning {
public:
    explicit Warning(const EthoWarning &warning)
        : agent_(Agent{warning.agent}), description_(warning.description) {}
    Agent agent() const { return agent_; }
    const std::string &description() const { return description_; }

private:
    Agent agent_;
    std::string description_;
};

// A copy of an EthoMigration.
class Migration {
public:
    explicit Migration(const EthoMigration &migration)
        : adjustment_count_(migration.adjustment_count), description_(migration.description) {
        for (size_t index = 0; index < migration.agents.count; ++index) {
            agents_.emplace_back(Agent{migration.former_agents.items[index]},
                                 Agent{migration.agents.items[index]});
        }
    }
    // The handle that each agent had, and the one that it has now.
    const std::vector<std::pair<Agent, Agent>> &agents() const { return agents_; }
    size_t adjustment_count() const { return adjustment_count_; }
    const std::string &description() const { return description_; }

private:
    size_t adjustment_count_;
    std::string description_;
    std::vector<std::pair<Agent, Agent>> agents_;
};

} // namespace ethogram
